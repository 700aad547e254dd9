//! A rectangle that faces +Y.

use glam::{DVec2, DVec3, dvec2};

use super::ShapeKind;
use super::builders::{Grid, GridVertex};
use crate::mesh::Size;
use crate::param::{Choice, Param, TINY, params};

pub static PLANE: ShapeKind = ShapeKind {
    name: Choice::new("plane", "Plane"),
    params: &params![SIZE],
    parts: &[],
    complete: |_| {},
    bends: None,
    plan: |settings| {
        let size = settings.get(&SIZE);
        let vertex = move |_, column: u32, row: u32| {
            let uv = dvec2(column.into(), row.into());
            GridVertex {
                position: DVec3::new((uv.x - 0.5) * size.x, 0.0, (0.5 - uv.y) * size.y),
                normal: DVec3::Y,
                uv,
            }
        };
        Ok(Box::new(Grid { sheets: vec![[1, 1]], vertex, is_resolved: true }))
    },
    exact: Some(|settings| Size { area: settings.get(&SIZE).element_product(), volume: 0.0 }),
};

static SIZE: Param<DVec2> =
    Param::pair("size", "Size", 1.0).at_least(TINY).help("The length of the edges along X and Z.");
