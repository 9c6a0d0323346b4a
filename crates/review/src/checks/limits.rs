use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Check;

macro_rules! limits {
    ($($(#[$meaning:meta])* $field:ident: $check:ident = $limit:literal,)*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
            #[serde(default, expecting = "an object such as {\"limit\": 0.05}")]
            struct $check {
                enabled: bool,
                $(#[$meaning])*
                #[schemars(range(min = 0.000001, max = 1000000))]
                limit: f64,
            }

            impl Default for $check {
                fn default() -> Self {
                    Self { enabled: Check::$check != Check::MeshStretch, limit: $limit }
                }
            }
        )*

        /// Each check's limit. Lengths are for an adult, and scale with the body.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, rename_all = "kebab-case")]
        pub(crate) struct Limits {
            $($field: $check,)*
            /// Whether the take is meant to loop. By default, guessed from its name and its ends.
            pub(crate) loops: Option<bool>,
        }

        impl Limits {
            /// For an adult. There is none for a check that is switched off.
            pub(crate) fn of(&self, check: Check) -> Option<f64> {
                match check {
                    $(Check::$check => self.$field.enabled.then_some(self.$field.limit),)*
                }
            }
        }
    };
}

limits! {
    /// How far a foot that bears weight may slide in half a second, in metres.
    foot_skate: FootSkate = 0.06,
    /// How far a sole or a joint may sink under the floor, in metres.
    ground_penetration: GroundPenetration = 0.035,
    /// How far above the floor a body that is not jumping may hang, in metres.
    hover: Hover = 0.04,
    /// How far a gripping palm may be from its prop, in metres.
    grip_gap: GripGap = 0.015,
    /// How deep the trunk or a limb may lie in a prop, in metres.
    prop_penetration: PropPenetration = 0.01,
    /// How deep a limb may lie in the trunk or in the other leg, in metres.
    self_penetration: SelfPenetration = 0.06,
    /// How far a joint may jump in one frame, beyond what its motion explains, in metres.
    pop: Pop = 0.03,
    /// How many times a joint or a bend plane may reverse in a third of a second.
    jitter: Jitter = 4.0,
    /// How hard the hips may accelerate over the floor, in m/s².
    root_lurch: RootLurch = 20.0,
    /// How far a joint may turn past the human range, in degrees.
    joint_limit: JointLimit = 10.0,
    /// How far the solver may move a joint from the ghost's, in metres.
    deviation: Deviation = 0.18,
    /// How far a joint may jump when a loop starts again, in metres.
    loop_seam: LoopSeam = 0.03,
    /// How many times its rest length an edge of the skin may be. It is costly, and off by default.
    mesh_stretch: MeshStretch = 5.0,
}

impl Limits {
    pub(crate) fn measure_skin(&mut self) {
        self.mesh_stretch.enabled = true;
    }
}
