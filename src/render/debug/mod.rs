//! Debug views, light filters, injected bugs and debug outputs, as rewrites of draw lists.

pub mod injected_bugs;
mod light_filter;
pub mod output;
pub mod rewrite;
mod views;
