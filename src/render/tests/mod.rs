mod culling;
mod draw_lists;
mod scenes;
mod shadows;
