//! Every `stillpoint` command, with one more corrector. That corrector has a fault, for you to find:
//!
//!     cargo run --release -- scan demo -o lift.flags.json
//!     cargo run --release -- explain lift.flags.json
//!     cargo run --release -- scan demo --set correctors.lift.lag_s=0.2

mod lift;

fn main() -> std::process::ExitCode {
    stillpoint::run(stillpoint::Registry::default().with("lift", lift::Lift::bind))
}
