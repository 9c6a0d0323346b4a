//! Which nodes of an FBX are shown.

use ufbx::LodDisplay;

/// For each node, by ufbx's own number.
pub(super) fn shown_nodes(scene: &ufbx::Scene) -> Vec<bool> {
    let mut is_spare_level = vec![false; scene.nodes.count];
    for group in &scene.lod_groups {
        for node in &group.element.instances {
            // Each child is the same thing again, in less detail. A reviewer wants the finest.
            let levels = (&node.children).into_iter().filter(|child| !child.is_scale_helper);
            let finest =
                group.lod_levels.iter().position(|level| level.display != LodDisplay::Hide);
            for (level, child) in levels.enumerate() {
                is_spare_level[child.element.typed_id as usize] = Some(level) != finest;
            }
        }
    }
    // ufbx lists each node after its parent.
    let mut is_visible = vec![true; scene.nodes.count];
    for (index, node) in (&scene.nodes).into_iter().enumerate() {
        let Some(parent) = node.parent.as_deref() else { continue };
        let parent = parent.element.typed_id as usize;
        let inherits = ufbx::find_prop(&node.element.props, "Visibility Inheritance")
            .is_none_or(|inherits| inherits.value_int != 0);
        is_visible[index] = node.visible && (is_visible[parent] || !inherits);
        is_spare_level[index] |= is_spare_level[parent];
    }
    is_visible.iter().zip(is_spare_level).map(|(&visible, spare)| visible && !spare).collect()
}
