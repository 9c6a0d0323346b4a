use std::{cell::OnceCell, sync::Arc};

use stillpoint_mesh::Surface;
use stillpoint_motion::{Body, Capsule, Hull, Limb, Part, Pose, Rate, Side, Skeleton};
use stillpoint_solver::{Act, Player};

use crate::{
    Error, File, Host, Labels, Setup,
    cast::{Loader, Rig},
    checks::seems_to_loop,
    member::Member,
    setup::{Actor, Correctors, Playback, SideFile, TakeKind},
    stage,
};

/// A setup brought to life: its actors playing through their solvers.
///
/// Time and the hash are of them all. Everything else is of the chosen one.
pub struct Review {
    pub(crate) setup: Setup,
    files: Vec<File>,
    pub(crate) members: Vec<Member>,
    chosen: usize,
    /// Of each member's contacts.
    label_keys: Vec<String>,
    pub(crate) rate: Rate,
    pub(crate) warnings: Vec<String>,
    player: Player,
    /// Made when it is first needed.
    surface: OnceCell<Surface>,
}

impl Review {
    /// Loads the inputs, guesses what the setup leaves open, and stands at frame 0.
    pub fn open(asked: &Setup, host: &dyn Host) -> Result<Self, Error> {
        Self::open_labelled(asked, host, &Labels::default())
    }

    /// As [`Self::open`], but quicker wherever `known`, which are another review's, still hold.
    pub fn open_labelled(asked: &Setup, host: &dyn Host, known: &Labels) -> Result<Self, Error> {
        let (mut setup, mut loader) = (asked.clone(), Loader::new(host, &asked.inputs));
        let load = |actor| Member::load(asked, actor, &mut loader);
        let mut members = setup.actors.iter_mut().map(load).collect::<Result<Vec<_>, _>>()?;
        let fastest =
            members.iter().map(Member::own_rate).max_by(|a, b| a.fps().total_cmp(&b.fps()));
        let rate = *setup.fps.get_or_insert(fastest.unwrap_or(Rate::DEFAULT));
        let (files, mut warnings);
        ((setup.inputs, files), warnings) = (loader.used.into_iter().unzip(), loader.warnings);

        let (mut acts, mut label_keys) = (Vec::new(), Vec::new());
        for ((member, actor), asked) in members.iter_mut().zip(&setup.actors).zip(&asked.actors) {
            let (act, key) = member.bind(&setup, actor, rate, known, &mut warnings)?;
            warnings.extend(doubts(member, asked, &act));
            acts.push(act);
            label_keys.push(key);
        }
        let shares_place = |(index, actor): (usize, &Actor)| {
            let twin =
                setup.actors[..index].iter().find(|other| other.placement == actor.placement)?;
            Some(format!(
                "`{}` and `{}` stand in one place. Set placement.x_m to part them",
                twin.id, actor.id
            ))
        };
        warnings.extend(setup.actors.iter().enumerate().find_map(shares_place));
        let is_new = |&index: &usize| !warnings[..index].contains(&warnings[index]);
        let warnings = (0..warnings.len()).filter(is_new).map(|at| warnings[at].clone()).collect();
        let chosen = setup.chosen();
        let player = Player::new(acts, chosen);
        let mut review = Self {
            setup,
            files,
            members,
            chosen,
            label_keys,
            rate,
            warnings,
            player,
            surface: OnceCell::new(),
        };
        review.setup.checks.loops = asked.checks.loops.or_else(|| Some(seems_to_loop(&review)));
        Ok(review)
    }

    /// For [`Self::open_labelled`].
    pub fn labels(&self) -> Labels {
        let contacts = self.player.actors().map(|(_, contacts, ..)| contacts.clone());
        Labels(self.label_keys.iter().cloned().zip(contacts).collect())
    }

    /// The chosen actor.
    pub(crate) fn own(&self) -> &Member {
        &self.members[self.chosen]
    }

    /// The other actors, each with its index.
    pub(crate) fn others(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(|(index, _)| *index != self.chosen)
    }

    /// Their solved poses on any frame.
    pub fn others_at(&self, frame: u64) -> Vec<Pose> {
        self.others().map(|(index, _)| self.player.layers_of(index, frame).solved).collect()
    }

    /// Of the chosen actor's own take. The clock runs on while another's is longer.
    pub fn last_frame(&self) -> u64 {
        self.player.take().last_frame()
    }

    /// With every value spelled out, guesses included.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The bytes of each of the setup's inputs.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The bytes of a buffer or an image of the input at index `of`.
    pub(crate) fn side_file(&self, of: usize, uri: &str) -> Result<Arc<[u8]>, String> {
        let wanted = Some(SideFile { of, uri: uri.into() });
        let index = self.setup.inputs().iter().position(|input| input.side_file == wanted);
        index.map(|index| self.files[index].bytes.clone()).ok_or(format!("{uri} is missing"))
    }

    /// What was odd about the inputs, and what could not be applied to them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Those that stand still, in the world of the ghost and solved poses.
    pub fn props(&self) -> &[Capsule] {
        &self.own().stage.props
    }

    /// A point of the solved pose's world, in the units and axes of the take's file.
    pub fn in_take_space(&self, point: glam::DVec3) -> glam::DVec3 {
        let placement = self.setup.actor().placement;
        let unscaled = placement.origin() + (point - placement.origin()) / self.retarget_scale();
        placement
            .world_from_model(&self.own().take)
            .to_affine()
            .inverse()
            .transform_point3(unscaled)
    }

    /// The capsules fitted to the character, where it is a humanoid.
    pub fn hull(&self) -> Option<&Hull> {
        self.own().stage.hull().ok()
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn player_mut(&mut self) -> &mut Player {
        &mut self.player
    }

    pub fn into_player(self) -> Player {
        self.player
    }

    /// Refuses a frame that the clock does not have.
    pub fn check_frame(&self, frame: u64) -> Result<u64, Error> {
        let (first, last) = (self.player.first_frame(), self.player.last_frame());
        match (first..=last).contains(&frame) {
            true => Ok(frame),
            false => Err(Error::Unusable(format!(
                "{}: frame {frame} is out of range: the take has frames {first} to {last}",
                self.own().take.source.name
            ))),
        }
    }

    /// Refuses a live frame on which a pose cannot be evaluated, and says why.
    pub fn check_pose(&self) -> Result<(), Error> {
        for (member, (_, _, layers, _)) in self.members.iter().zip(self.player.actors()) {
            let poses = [(&member.take, &layers.source), (member.played(), &layers.solved)];
            let unsound =
                poses.into_iter().find_map(|(rig, pose)| Some((rig, pose.unsound_node()?)));
            if let Some((rig, node)) = unsound {
                return Err(member.unsound(rig, self.player.frame(), node));
            }
        }
        Ok(())
    }

    /// Of the live frame, as 32 hex digits.
    pub fn hash(&self) -> Result<String, Error> {
        self.check_pose()?;
        let (name, frame) = (&self.own().take.source.name, self.player.frame());
        let at = |error| Error::Unusable(format!("{name}: frame {frame}: {error}"));
        self.player.hash().map(|hash| hash.to_string()).map_err(at)
    }

    /// The rig that the ghost and solved poses are of.
    pub(crate) fn played(&self) -> &Rig {
        self.own().played()
    }

    /// Of the character.
    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.played().source.model.skeleton
    }

    pub(crate) fn clip_index(&self) -> Option<usize> {
        self.own().clip_index
    }

    /// The same take and contacts, under other settings. A recording has none, and is left out.
    pub(crate) fn player_with(&self, correctors: &Correctors) -> Player {
        let (own, weights) = (self.own(), &self.setup.actor().weights);
        // The weights were found sound when the review opened.
        let binder = stage::Binder::of(correctors, weights, &own.stage).ok();
        let stack = binder.filter(|_| own.engine.against.is_none()).map(|binder| binder.stack);
        self.player.with_stack(stack.unwrap_or_default())
    }

    pub(crate) fn character(&self) -> Option<&Rig> {
        self.own().character.as_ref()
    }

    /// The character, where it is a humanoid.
    pub fn body(&self) -> Option<&Body> {
        self.played().body.as_ref()
    }

    /// The character's joint `node`: by its role, or as `node:INDEX` where it has none.
    pub fn joint_name(&self, node: usize) -> String {
        self.played().joint_name(node)
    }

    pub fn joint_named(&self, name: &str) -> Result<usize, Error> {
        self.played().joint_named(name)
    }

    /// The character's meshes. A mannequin is generated here, which takes a moment.
    pub fn parts(&self) -> Vec<Part> {
        self.own().parts(&self.player.layers().ghost)
    }

    /// The character's skin, welded.
    pub(crate) fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| {
            let rig = self.played();
            // A mannequin is made in the T-pose, and a stick figure is no skin.
            match (rig.source.model.has_mesh(), &rig.body) {
                (false, Some(body)) => Surface::new(&self.parts(), body.t_pose()),
                _ => Surface::new(
                    &rig.source.model.parts,
                    &self.setup.actor().placement.rest_pose(rig),
                ),
            }
        })
    }

    /// The meshes of the chosen actor, and then of each of the others. Those of one body share them.
    pub fn cast(&self) -> Vec<Vec<Part>> {
        let mut cast = vec![(self.own(), self.parts())];
        for (index, member) in self.others() {
            let twin = cast.iter().find(|(earlier, _)| earlier.has_body_of(member));
            let own = || member.parts(&self.player.layers_of(index, self.player.frame()).ghost);
            cast.push((member, twin.map_or_else(own, |(_, parts)| parts.clone())));
        }
        cast.into_iter().map(|(_, parts)| parts).collect()
    }

    /// The character's legs over the take's: 1 where nothing is retargeted.
    pub(crate) fn retarget_scale(&self) -> f64 {
        self.body()
            .zip(self.own().take.body.as_ref())
            .map_or(1.0, |(to, from)| to.leg_length_m() / from.leg_length_m())
    }
}

/// Warnings about what was guessed of an actor, where `asked` left it open.
fn doubts(Member { take, character, .. }: &Member, asked: &Actor, act: &Act) -> Vec<String> {
    let (name, mut doubts) = (&take.source.name, Vec::new());
    if asked.take.space.metres_per_unit.is_none() && !take.space.has_known_unit() {
        let unit_m = take.space.metres_per_unit;
        doubts.push(format!("{name}: it is in no usual unit, so it is scaled to an adult's size: {unit_m:.4} m a unit"));
    }
    match asked.playback.as_ref().filter(|playback| !playback.is_plain()) {
        Some(_) if asked.take.kind == TakeKind::Tree => doubts.push(format!(
            "{name}: `playback` has no effect while the tree plays. Each state has its own speed and loop"
        )),
        Some(Playback { time: 0.0, speed: ..0.0, loops: false, .. }) => doubts.push(format!(
            "{name}: it plays backward from its start, and so stays there. Set playback.time to its end, or playback.loop"
        )),
        _ => {}
    }
    if asked.take.space.floor_m.is_none() && take.body.is_some() && is_seldom_down(act) {
        doubts.push(format!(
            "{name}: the feet seldom rest on the guessed floor. If they should, set its height"
        ));
    }
    if let Some(rig) =
        character.as_ref().filter(|rig| rig.roles.leaves_spine_behind(&rig.source.model))
    {
        doubts.push(format!(
            "{}: its arms do not hang from the bones that bend its torso, so the torso will not follow. Export its deform bones as one hierarchy",
            rig.source.name
        ));
    }
    doubts
}

/// Whether a take of some length has its feet in contact for under a tenth of it.
fn is_seldom_down(Act { take, contacts, .. }: &Act) -> bool {
    let contacts = Side::BOTH.into_iter().flat_map(|side| contacts.of(Limb::Leg, side));
    let frames_down: u64 = contacts.map(|contact| contact.end + 1 - contact.start).sum();
    take.last_frame() > take.rate().frames_in(5.0) && 10 * frames_down < take.last_frame()
}
