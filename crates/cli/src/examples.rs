//! The examples at the end of each command's help. A test runs them all.

use clap::Command;

const EXAMPLES: &str = "\
open
open walk.bvh --character hero.glb
open takes/
open examples/live-solver/dancer.solver.js
inspect walk.bvh
sample walk.bvh --time 0 1.5
pose demo --frame 400
pose walk.bvh --frames 0..30 --json
telemetry demo --channel plant.leftFoot -o plant.csv
audit walk.bvh --character hero.glb
bake walk.bvh --character hero.glb -o solved.glb --reduce 1
bake walk.bvh --character hero.glb --loop --root-motion extract -o cycle.fbx
bake hero.glb --clip all --no-mesh -o clips.glb
bake walk.bvh --frames 10..90 -o walk.vrma
scan walk.bvh
scan takes/ --clip all -o report.html
explain review.flags.json
explain review.flags.json --set correctors.plant.weight=0.5
fix walk.bvh -o fixed.setup.json
compare review.flags.json exports/walk.bvh
capture demo --frames 950..964 --camera feet -o strip.png
capture demo --frames 950..964 --joint rightLowerLeg --ghost-at over -o knee.png
mcp flags/
checkpoint save demo --frame 600 -o late.checkpoint.json
morph solve hero.glb -o shaped.glb
morph verify shaped.glb
flag add review.flags.json --input walk.bvh --frame 50 --note 'the foot slides'
flag list review.flags.json
flag reply review.flags.json --flag ID --text 'it is in the source'
flag resolve review.flags.json --flag ID
flag export review.flags.json -o notes.md
flag export review.flags.json -o review.flags.zip
schema setup > setup.schema.json
completions bash > stillpoint.bash";

/// Gives each subcommand of `command`, which is reached by the words in `path`, its examples.
pub(crate) fn added_to(command: Command, path: &str) -> Command {
    command.mut_subcommands(|inner| {
        let path = format!("{path}{} ", inner.get_name());
        let own = EXAMPLES.lines().filter(|line| format!("{line} ").starts_with(&path));
        let lines: String = own.map(|line| format!("\n  stillpoint {line}")).collect();
        added_to(inner.after_help(format!("Examples:{lines}")), &path)
    })
}
