//! An object's shells: which of them are wound wrongly, and which hold the camera or a light.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::DVec3;

use super::{CheckContext, Finding, Subject};
use crate::explain::lines::{figure, percent, vector};
use crate::frame::InstanceBatch;
use crate::mesh::{Assembly, Portion, Shell};
use crate::text::{grouped, tr};

/// The fraction of a mesh's area that may be wound against its neighbours, since sound models have
/// slivers.
const MAX_FLIPPED_AREA: f64 = 1e-4;

/// The shells of the objects, each in its object's space and worked out on first use. Copies of an
/// object share theirs.
pub struct Assemblies<'a>(HashMap<Key, OnceCell<Shells<'a>>>);

/// Identifies copies of an object: its first batch, and that batch's transform within the object.
type Key = Option<(*const InstanceBatch, [u64; 12])>;

struct Shells<'a> {
    assembly: Assembly<'a>,
    /// The triangles that are wound against their neighbours, for each mesh of the object.
    turned: Vec<Portion>,
    /// The indices of the shells that are inside out.
    inside_out: Vec<usize>,
}

fn key(subject: &Subject) -> Key {
    let (batch, instance) = subject.meshes.first()?;
    Some((std::ptr::from_ref(*batch), instance.inner.to_cols_array().map(f64::to_bits)))
}

impl<'a> Assemblies<'a> {
    pub fn new(subjects: &[Subject]) -> Self {
        Self(subjects.iter().map(|subject| (key(subject), OnceCell::new())).collect())
    }

    fn of(&self, subject: &Subject<'a>) -> &Shells<'a> {
        self.0[&key(subject)].get_or_init(|| {
            let instances = subject
                .meshes
                .iter()
                .map(|(batch, instance)| batch.mesh_asset.instance(instance.inner));
            let assembly = Assembly::new(instances.collect());
            let all = 0..assembly.shells().len();
            let inside_out = all.filter(|shell| assembly.is_inside_out(*shell)).collect();
            Shells { turned: assembly.turned(), inside_out, assembly }
        })
    }
}

/// The smallest closed shell of an object round some point.
pub struct Enclosure<'a> {
    pub faces_outward: bool,
    pub holds_camera: bool,
    /// The batches that the shell's triangles belong to.
    pub batches: Vec<&'a InstanceBatch>,
}

impl<'a> CheckContext<'a> {
    fn in_object(&self, subject: &Subject, point: DVec3) -> DVec3 {
        subject.bounds.instance.object.matrix.inverse().transform_point3(point)
    }

    pub(super) fn enclosure(&self, subject: &Subject<'a>, point: DVec3) -> Option<Enclosure<'a>> {
        // The bounding box spares most fine shapes the search for their shells.
        let local = self.in_object(subject, point);
        let bounding_box = subject.bounds.bounding_box.transformed(subject.bounds.instance.inner);
        if !(local - bounding_box.centre).abs().cmplt(bounding_box.half_extent).all() {
            return None;
        }
        let assembly = &self.assemblies.of(subject).assembly;
        let shell = assembly.enclosing_shell(local)?;
        let eye = self.in_object(subject, self.view.camera.position);
        Some(Enclosure {
            faces_outward: shell.volume > 0.0,
            holds_camera: assembly.encloses(shell, eye),
            batches: assembly.instances_of(shell).map(|at| subject.meshes[at].0).collect(),
        })
    }
}

/// Whether wrong winding is visible. A double-sided material looks the same either way, unless the
/// normals disagree with the winding.
fn winding_shows(batch: &InstanceBatch) -> bool {
    !batch.draws.iter().all(|(material, _)| material.double_sided)
        || batch.mesh_asset.against_normals().triangles > 0
}

fn advice() -> String {
    tr!(
        "List each triangle's corners counter-clockwise as seen from outside. In Blender, use Mesh > Normals > Recalculate Outside."
    )
}

/// The findings for a model whose triangles face the wrong way.
pub fn winding<'a>(context: &CheckContext<'a>, subject: &Subject<'a>) -> Vec<Finding> {
    let shells = context.assemblies.of(subject);
    mixed_winding(subject, shells).into_iter().chain(inside_out(context, subject, shells)).collect()
}

fn mixed_winding(subject: &Subject, shells: &Shells) -> Option<Finding> {
    let mut meshes = subject.meshes.iter().zip(&shells.turned);
    let ((batch, _), turned) = meshes
        .find(|((batch, _), turned)| turned.share > MAX_FLIPPED_AREA && winding_shows(batch))?;
    let cause = tr!(
        "In `{name}`, {some} of {all} triangles ({share} of the area) are wound against their neighbours. Wherever back faces are culled, they are holes.",
        name = subject.name(),
        some = grouped(turned.triangles as u64),
        all = grouped(batch.mesh_asset.mesh.triangles.len() as u64),
        share = percent(turned.share)
    );
    Some(subject.finding("mixed-winding", cause, advice()))
}

fn inside_out(context: &CheckContext, subject: &Subject, shells: &Shells) -> Option<Finding> {
    let Shells { assembly, inside_out, .. } = shells;
    let eye = context.in_object(subject, context.view.camera.position);
    // From within, it is a room or a sky.
    let is_fault = |shell: &Shell| {
        assembly.instances_of(shell).any(|at| winding_shows(subject.meshes[at].0))
            && !assembly.encloses(shell, eye)
    };
    let all = assembly.shells();
    let faults: Vec<_> = inside_out.iter().copied().filter(|at| is_fault(&all[*at])).collect();
    let largest = *faults.iter().min_by(|a, b| all[**a].volume.total_cmp(&all[**b].volume))?;
    let shell = &all[largest];
    let transform = subject.bounds.instance.object;
    let volume = figure(shell.volume * transform.volume_scale());
    let mut cause = match all.len() {
        1 => tr!(
            "`{name}` is inside out: its triangles face inward, and its volume is {volume}. Wherever back faces are culled, its far side shows from within.",
            name = subject.name(),
            volume = volume
        ),
        count => tr!(
            "In `{name}`, shell {number} of {count} is inside out: its {triangles} triangles round {centre} face inward, and its volume is {volume}. Wherever back faces are culled, its far side shows from within.",
            name = subject.name(),
            number = grouped(largest as u64 + 1),
            count = grouped(count as u64),
            triangles = grouped(shell.triangles as u64),
            centre = vector(transform.matrix.transform_point3(shell.centre())),
            volume = volume
        ),
    };
    if faults.len() > 1 {
        let count = grouped(faults.len() as u64);
        cause += " ";
        cause += &tr!("It is the largest of {count} such shells.", count = count);
    }
    Some(subject.finding("inside-out", cause, advice()))
}
