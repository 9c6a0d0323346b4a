use std::cell::RefCell;

use glam::{DVec2, DVec3};
use js_sys::{Error, Function, Uint8Array};
use serde::Deserialize;
use stillpoint_render::{Display, Orbit};
use stillpoint_review::{Camera, Framing, Overlays, Part, Scenery, SlideCache};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::{from_js, review::Review, to_js};

thread_local! {
    /// wgpu's own callback may hold nothing of JavaScript's.
    static ON_LOSS: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// What the reviewer has chosen to see. Sizes are in CSS pixels.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct View {
    camera: Camera,
    overlays: Overlays,
    size: DVec2,
    pixel_ratio: f64,
}

impl View {
    fn parse(view: JsValue) -> Result<(Self, Orbit), JsError> {
        let view: Self = from_js(view)?;
        let orbit = orbit_of(&view.camera);
        Ok((view, orbit))
    }
}

pub(crate) fn orbit_of(&Camera { target_m, yaw_deg, pitch_deg, distance_m, .. }: &Camera) -> Orbit {
    Orbit { target_m: target_m.into(), yaw_deg, pitch_deg, distance_m }
}

fn point(values: &[f64]) -> Result<DVec3, JsError> {
    Ok(<[f64; 3]>::try_from(values)?.into())
}

/// A canvas on a GPU. When that is lost, the page makes another.
#[wasm_bindgen]
pub struct Screen(pub(crate) Display);

impl Screen {
    pub(crate) fn undress(&mut self) {
        self.0.set_cast(vec![Vec::new()], |_| Err(String::new()));
    }
}

#[wasm_bindgen]
impl Screen {
    pub async fn create(canvas: HtmlCanvasElement, on_loss: Function) -> Result<Screen, JsError> {
        let display = Display::on_canvas(canvas, |error| gloo::console::error!(error)).await?;
        ON_LOSS.set(Some(on_loss));
        display.on_loss(|| {
            _ = ON_LOSS.with_borrow(Clone::clone).map(|call| call.call0(&JsValue::NULL))
        });
        Ok(Self(display))
    }

    #[wasm_bindgen(getter)]
    pub fn backend(&self) -> String {
        self.0.backend().into()
    }

    /// Returns a warning for each texture that is left out.
    /// `decode` is that of the decoder's module.
    pub fn dress(&mut self, viewport: &Viewport, decode: &Function) -> Vec<String> {
        self.0.set_cast(viewport.cast.clone(), |encoded| {
            let decoded = decode.call1(&JsValue::NULL, &Uint8Array::from(encoded));
            let mut pixels = Uint8Array::from(
                decoded.map_err(|error| String::from(Error::from(error).message()))?,
            )
            .to_vec();
            let width = pixels.drain(..4).rev().fold(0, |width, byte| width << 8 | u32::from(byte));
            Ok((width, pixels))
        })
    }
}

/// The measures of one review's picture. Its methods must be given that review.
#[wasm_bindgen]
pub struct Viewport {
    cast: Vec<Vec<Part>>,
    framing: Framing,
    slides: SlideCache,
}

#[wasm_bindgen]
impl Viewport {
    #[wasm_bindgen(constructor)]
    pub fn new(review: &Review) -> Self {
        Self::with_cast(review, review.0.cast())
    }

    /// For another review of the same bodies, which need not be generated again.
    #[wasm_bindgen(js_name = sameBodyIn)]
    pub fn same_body_in(&self, review: &Review) -> Self {
        Self::with_cast(review, self.cast.clone())
    }

    fn with_cast(review: &Review, cast: Vec<Vec<Part>>) -> Self {
        Self { framing: Framing::new(&review.0, &cast[0]), cast, slides: SlideCache::default() }
    }

    /// The character's height.
    #[wasm_bindgen(getter)]
    pub fn size(&self) -> f64 {
        self.framing.size_m
    }

    /// A camera distance that takes in all three figures.
    #[wasm_bindgen(getter, js_name = framingDistance)]
    pub fn framing_distance(&self) -> f64 {
        self.framing.distance_m()
    }

    /// The names of those that can be selected.
    pub fn joints(&self, review: &Review) -> Vec<String> {
        self.framing.joints.iter().map(|&node| review.0.joint_name(node)).collect()
    }

    /// One of the seven, on the live frame.
    #[wasm_bindgen(unchecked_return_type = "Camera")]
    pub fn camera(
        &self,
        review: &Review,
        viewpoint: &str,
        alone: bool,
    ) -> Result<JsValue, JsError> {
        to_js(&self.framing.wide_camera(&review.0, viewpoint.parse()?, alone))
    }

    /// Where `joint` is on `frame`, or with none the middle of the character.
    pub fn focus(
        &self,
        review: &Review,
        frame: u64,
        joint: Option<String>,
    ) -> Result<Vec<f64>, JsError> {
        let aside = (frame != review.frame())
            .then(|| review.0.player().layers_at(review.first_frame() + frame));
        let layers = aside.as_ref().unwrap_or(review.0.player().layers());
        let point = match joint {
            Some(joint) => layers.solved.position(review.0.joint_named(&joint)?),
            None => self.framing.centre(&layers.ghost),
        };
        Ok(point.to_array().into())
    }

    /// Returns its `Captions`, or null if the screen took no picture.
    #[wasm_bindgen(unchecked_return_type = "Captions | null")]
    pub fn draw(
        &mut self,
        screen: &mut Screen,
        review: &Review,
        frame: u64,
        view: JsValue,
    ) -> Result<JsValue, JsError> {
        let (View { overlays, size, pixel_ratio, .. }, camera) = View::parse(view)?;
        let (framing, right) = (&self.framing, camera.right());
        let mut scenery = Scenery::new(
            &review.0,
            framing,
            &overlays,
            review.first_frame() + frame,
            camera.distance_m,
            &mut self.slides,
        );
        scenery.look_from(camera.eye_m(), camera.target_m);
        let scene = scenery.lineup(&review.0, framing, right);
        if !screen.0.draw(&scene, &camera, (size * pixel_ratio).round().as_uvec2().into()) {
            return Ok(JsValue::NULL);
        }
        to_js(&scenery.captions(&review.0, framing, right, &|point| camera.project(point, size)))
    }

    /// The solved figure's joint at a point of the picture, or the joint of the limb there.
    pub fn pick(
        &self,
        review: &Review,
        view: JsValue,
        x: f64,
        y: f64,
    ) -> Result<Option<String>, JsError> {
        let (view, camera) = View::parse(view)?;
        let solved = &review.0.player().layers().solved;
        let node =
            self.framing.pick(solved, DVec2::new(x, y), |point| camera.project(point, view.size));
        Ok(node.map(|node| review.0.joint_name(node)))
    }
}

/// Where a point of the world falls in the picture, if it is in front of the camera.
#[wasm_bindgen]
pub fn project(view: JsValue, at: &[f64]) -> Result<Option<Vec<f64>>, JsError> {
    let (view, camera) = View::parse(view)?;
    Ok(camera.project(point(at)?, view.size).map(|pixel| pixel.to_array().into()))
}

/// Where a point of the world goes when it is dragged by some pixels.
#[wasm_bindgen]
pub fn dragged(view: JsValue, at: &[f64], x: f64, y: f64) -> Result<Vec<f64>, JsError> {
    let (view, camera) = View::parse(view)?;
    Ok(camera.dragged(point(at)?, DVec2::new(x, y), view.size).to_array().into())
}
