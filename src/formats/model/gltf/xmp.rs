//! The metadata of `KHR_xmp_json_ld`.

use serde_json::Value;

use super::extensions::XMP;
use super::schema::{Extensions, Root, Xmp};
use crate::formats::model::XmpPacket;

/// The document's packets, each with what it describes. Damaged metadata do not keep a model shut.
pub fn packets(root: &Root) -> Vec<XmpPacket> {
    let read =
        |extensions: &Extensions| XMP.iter().find_map(|name| extensions.get::<Xmp>(name).ok()?);
    let given = read(&root.extensions).unwrap_or_default().packets;
    let mut packets =
        Vec::from_iter(given.into_iter().map(|packet| XmpPacket { describes: Vec::new(), packet }));
    if packets.is_empty() {
        return packets;
    }
    let index = |extensions: &Extensions| Some(read(extensions)?.packet?.0);
    let of_clip = |clip: &Value| {
        XMP.iter().find_map(|name| Some(clip["extensions"][name]["packet"].as_u64()? as usize))
    };
    let lists: [(&str, Vec<_>); 6] = [
        ("scenes", root.scenes.iter().map(|item| index(&item.extensions)).collect()),
        ("nodes", root.nodes.iter().map(|item| index(&item.extensions)).collect()),
        ("meshes", root.meshes.iter().map(|item| index(&item.extensions)).collect()),
        ("materials", root.materials.iter().map(|item| index(&item.extensions)).collect()),
        ("images", root.images.iter().map(|item| index(&item.extensions)).collect()),
        ("animations", root.animations.iter().map(of_clip).collect()),
    ];
    let items = lists.iter().flat_map(|(list, indices)| {
        indices
            .iter()
            .enumerate()
            .filter_map(move |(at, packet)| Some(((*packet)?, format!("{list}[{at}]"))))
    });
    let asset = index(&root.asset.extensions).map(|packet| (packet, "asset".to_owned()));
    for (packet, name) in asset.into_iter().chain(items) {
        if let Some(packet) = packets.get_mut(packet) {
            packet.describes.push(name);
        }
    }
    packets
}
