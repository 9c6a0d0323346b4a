use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use stillpoint_render::{Display, Orbit};
use stillpoint_review::{Camera, Framing};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::{review::Review, to_js};

/// What the reviewer has chosen to see. Sizes are in CSS pixels.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct View {
    camera: Camera,
    ghost: bool,
    source: bool,
    selected: Option<String>,
    size: DVec2,
    pixel_ratio: f64,
}

impl View {
    fn parse(view: JsValue) -> Result<(Self, Orbit), JsError> {
        let view: Self = serde_wasm_bindgen::from_value(view)?;
        let Camera { target_m, yaw_deg, pitch_deg, distance_m, .. } = view.camera;
        Ok((view, Orbit { target_m: target_m.into(), yaw_deg, pitch_deg, distance_m }))
    }
}

/// Where the page puts its labels, in CSS pixels.
#[derive(Serialize)]
struct Anchors {
    solved: Option<DVec2>,
    ghost: Option<DVec2>,
    source: Option<DVec2>,
    selected: Option<DVec2>,
}

/// Draws one review at a time on a canvas.
#[wasm_bindgen]
pub struct Viewport {
    display: Display,
    framing: Option<Framing>,
}

#[wasm_bindgen]
impl Viewport {
    pub async fn create(canvas: HtmlCanvasElement) -> Result<Viewport, JsError> {
        Ok(Self {
            display: Display::on_canvas(canvas, |error| gloo::console::error!(error)).await?,
            framing: None,
        })
    }

    #[wasm_bindgen(getter)]
    pub fn backend(&self) -> String {
        self.display.backend().into()
    }

    /// Makes `review` the one that the other methods must be given. Returns warnings.
    pub fn show(&mut self, review: &Review) -> Vec<String> {
        let parts = review.0.parts();
        self.framing = Some(Framing::new(&review.0, &parts));
        self.display.set_character(parts)
    }

    /// A camera distance that takes in all three figures.
    #[wasm_bindgen(js_name = framingDistance)]
    pub fn framing_distance(&self) -> Result<f64, JsError> {
        self.framing().map(Framing::distance_m)
    }

    /// Where `joint` is, or with none the middle of the character.
    pub fn focus(&self, review: &Review, joint: Option<String>) -> Result<Vec<f64>, JsError> {
        let layers = review.0.player().layers();
        let point = match joint {
            Some(joint) => layers.solved.position(review.0.joint_named(&joint)?),
            None => self.framing()?.centre(&layers.ghost),
        };
        Ok(point.to_array().into())
    }

    /// Returns where the figures' labels and the selected joint's ring go.
    pub fn draw(&mut self, review: &Review, view: JsValue) -> Result<JsValue, JsError> {
        let (view, camera) = View::parse(view)?;
        let framing = self.framing.as_ref().ok_or_else(nothing_shown)?;
        let (layers, right) = (review.0.player().layers(), camera.right());
        let scene = framing.lineup(&review.0, right, view.source, view.ghost);
        if !self.display.draw(
            &scene,
            &camera,
            (view.size * view.pixel_ratio).round().as_uvec2().into(),
        ) {
            return Err(JsError::new("the picture cannot be drawn. Reload the page"));
        }
        let overhead = scene.centre_m + DVec3::Y * 0.58 * scene.size_m;
        let label = |side: f64| {
            camera.project(overhead + right * side * framing.side_offset_m(), view.size)
        };
        let selected = view.selected.and_then(|joint| review.0.joint_named(&joint).ok());
        to_js(&Anchors {
            solved: label(0.0),
            ghost: label(1.0).filter(|_| view.ghost),
            source: label(-1.0).filter(|_| view.source),
            selected: selected
                .and_then(|node| camera.project(layers.solved.position(node), view.size)),
        })
    }

    /// The solved figure's joint nearest to a point of the picture, if one is within `reach`.
    pub fn pick(
        &self,
        review: &Review,
        view: JsValue,
        x: f64,
        y: f64,
        reach: f64,
    ) -> Result<Option<String>, JsError> {
        let (view, camera) = View::parse(view)?;
        let solved = &review.0.player().layers().solved;
        let gap = |&node: &usize| {
            Some((
                node,
                camera.project(solved.position(node), view.size)?.distance(DVec2::new(x, y)),
            ))
        };
        let nearest =
            self.framing()?.joints.iter().filter_map(gap).min_by(|a, b| a.1.total_cmp(&b.1));
        Ok(nearest.filter(|&(_, gap)| gap <= reach).map(|(node, _)| review.0.joint_name(node)))
    }

    /// The camera's target after a drag.
    pub fn pan(&self, view: JsValue, x: f64, y: f64) -> Result<Vec<f64>, JsError> {
        let (view, camera) = View::parse(view)?;
        Ok(camera.panned_target(DVec2::new(x, y), view.size).to_array().into())
    }

    fn framing(&self) -> Result<&Framing, JsError> {
        self.framing.as_ref().ok_or_else(nothing_shown)
    }
}

fn nothing_shown() -> JsError {
    JsError::new("no review is shown")
}
