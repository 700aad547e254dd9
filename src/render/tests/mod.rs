mod culling;
mod draw_lists;
mod governor;
mod presenter;
mod scenes;
mod shadows;
