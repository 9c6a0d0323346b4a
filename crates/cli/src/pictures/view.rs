//! What a picture is asked to show, and from where. `capture` and its MCP tool take the same.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use stillpoint_review::{Camera, GhostPlace, Layer, Viewpoint};

/// Past this, a GPU's numbers cannot place a picture.
const FARTHEST_M: f64 = 1e9;

#[derive(Clone, Default, clap::Args, Deserialize, JsonSchema)]
pub(crate) struct View {
    /// front, back, left, right, top, feet or hands. By default the flag's own camera, else front
    #[arg(long, value_name = "NAME")]
    pub(crate) camera: Option<Viewpoint>,
    /// A close-up that follows this joint: a role such as leftHand, or node:INDEX
    #[arg(long, value_name = "ROLE")]
    pub(crate) joint: Option<String>,
    /// The layer that the body shows. By default solved, in which correctors may hide a fault of the source
    #[arg(long, value_name = "source|ghost|solved")]
    pub(crate) layer: Option<Layer>,
    /// Where the ghost is drawn. Laid over the body, it shows in blue where the two differ
    #[arg(long, value_name = "over|beside|hidden", value_parser = ghost_place)]
    pub(crate) ghost_at: Option<GhostPlace>,
    /// Degrees round the target: at 0 the camera is on its +Z side, and at 90 on its +X side
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    yaw: Option<f64>,
    /// Degrees above the horizon, from -90 to 90
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    pitch: Option<f64>,
    /// Metres from the target
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    distance: Option<f64>,
    /// A fixed point to look at, in metres with Y up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    target: Option<[f64; 3]>,
}

fn ghost_place(text: &str) -> Result<GhostPlace, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "expected over, beside or hidden")
}

fn point(text: &str) -> Result<[f64; 3], &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|own| own.trim().parse().ok()).collect();
    numbers.and_then(|all| all.try_into().ok()).ok_or("expected three numbers, such as 0,1,-2.5")
}

impl View {
    pub(super) fn check(&self) -> Result<()> {
        let ranges = [
            ("yaw", self.yaw.as_slice(), -3600.0, 3600.0),
            ("pitch", self.pitch.as_slice(), -90.0, 90.0),
            ("distance", self.distance.as_slice(), 0.001, FARTHEST_M),
            ("target", self.target.as_slice().as_flattened(), -FARTHEST_M, FARTHEST_M),
        ];
        for (name, values, low, high) in ranges {
            for value in values {
                let is_within = (low..=high).contains(value);
                ensure!(is_within, "{name}: {value} is outside the range {low} to {high}");
            }
        }
        ensure!(
            self.joint.is_none() || self.target.is_none(),
            "give either a joint to follow or a fixed target, and not both"
        );
        Ok(())
    }

    pub(super) fn layer(&self) -> Layer {
        self.layer.unwrap_or(Layer::Solved)
    }

    pub(super) fn is_close(&self) -> bool {
        self.joint.is_some() || matches!(self.camera, Some(Viewpoint::Feet | Viewpoint::Hands))
    }

    /// Whether side figures would only be in the way.
    pub(super) fn is_of_one_figure(&self) -> bool {
        self.is_close() || self.layer() != Layer::Solved || self.ghost_at == Some(GhostPlace::Over)
    }

    /// `camera`, with each part of it that is given.
    pub(super) fn moved(&self, mut camera: Camera) -> Camera {
        camera.yaw_deg = self.yaw.unwrap_or(camera.yaw_deg);
        camera.pitch_deg = self.pitch.unwrap_or(camera.pitch_deg);
        camera.distance_m = self.distance.unwrap_or(camera.distance_m);
        camera.target_m = self.target.unwrap_or(camera.target_m);
        camera.follow &= self.target.is_none();
        camera
    }

    /// For a picture's corner. It names the layer wherever the figures' own labels may not be seen.
    pub(super) fn title(&self, frame: u64) -> String {
        match self.ghost_at {
            Some(GhostPlace::Over) => format!("{frame} {} + ghost", self.layer()),
            _ if self.layer.is_some() || self.joint.is_some() => {
                format!("{frame} {}", self.layer())
            }
            _ => frame.to_string(),
        }
    }
}
