//! The joints of skinned models, and the bones between them.

use std::collections::BTreeSet;

use crate::frame::{Frame, Screen, Stroke};

const BONE_COLOR: [f32; 3] = [0.35, 0.95, 0.8];
const JOINT_COLOR: [f32; 3] = [1.0; 3];

pub fn strokes(frame: &Frame, screen: &Screen) -> Vec<Stroke> {
    let render_scene = &frame.render_scene;
    let (mut bones, mut dots) = (Vec::new(), Vec::new());
    for object in &render_scene.object_bounds {
        let rig = render_scene.models.get(&object.id).map(|loaded| &loaded.model.rig);
        let Some(rig) = rig.filter(|rig| !rig.skins.is_empty()) else { continue };
        let pose = rig.pose(render_scene.clip_of(object.id), render_scene.time, |_| false);
        let position = |node: usize| {
            object.instance.matrix().transform_point3(pose.model_from_node[node].translation)
        };
        let joints = BTreeSet::from_iter(
            rig.skins.iter().flat_map(|skin| &skin.joints).map(|(node, _)| *node),
        );
        for &joint in &joints {
            let parent = rig.lineage(joint).skip(1).find(|node| joints.contains(node));
            let bone = parent
                .and_then(|parent| screen.line(position(parent), position(joint), 2.4, BONE_COLOR));
            // A bone tapers toward its child.
            bones.extend(bone.map(|bone| Stroke { radii: [2.4, 0.7], ..bone }));
            dots.extend(
                screen
                    .pixel(position(joint))
                    .map(|pixel| Stroke::line(pixel, pixel, 2.6, JOINT_COLOR)),
            );
        }
    }
    [bones, dots].concat()
}
