//! Whether the desktop is dark. Qt 6.4 cannot tell, so this asks the freedesktop settings portal.

pub use ffi::watch_color_scheme;

use super::hub;
use crate::editor::Message;

#[cxx::bridge]
mod ffi {
    unsafe extern "C++" {
        include!("shapelight/system_theme.h");
        /// Follows the setting while the application lives. Without a portal, the window stays dark.
        #[cxx_name = "watchColorScheme"]
        fn watch_color_scheme();
    }

    extern "Rust" {
        #[cxx_name = "setColorScheme"]
        fn set_color_scheme(scheme: u32);
    }
}

fn set_color_scheme(scheme: u32) {
    const PREFERS_DARK: u32 = 1;
    hub::update(Message::SystemTheme { is_dark: scheme == PREFERS_DARK });
}
