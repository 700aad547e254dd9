//! The gizmos' colours.

/// A gizmo's colour, as it is shown.
pub type Color = [f32; 3];

/// The colours of the X, Y and Z axes.
pub const AXIS_COLORS: [Color; 3] = [[0.96, 0.33, 0.36], [0.52, 0.82, 0.24], [0.29, 0.58, 1.0]];
pub const PLAIN: Color = [0.88, 0.9, 0.93];
/// The colour of a gizmo that is hovered or held.
pub const HIGHLIGHT: Color = [1.0, 0.92, 0.45];
