//! Whether the desktop is dark. Qt 6.4 cannot tell, so this asks the freedesktop settings portal.

use zbus::blocking::{Connection, Proxy};
use zbus::zvariant::OwnedValue;

use super::hub;
use crate::editor::Message;

const SETTING: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");
const PREFERS_DARK: u32 = 1;

/// Follows the setting on a thread of its own. Without a portal, the window stays dark.
pub fn follow() {
    std::thread::spawn(watch);
}

fn watch() -> zbus::Result<()> {
    let portal = Proxy::new(
        &Connection::session()?,
        "org.freedesktop.portal.Desktop",
        "/org/freedesktop/portal/desktop",
        "org.freedesktop.portal.Settings",
    )?;
    let changes =
        portal.receive_signal_with_args("SettingChanged", &[(0, SETTING.0), (1, SETTING.1)])?;
    apply(&portal.call::<_, _, OwnedValue>("Read", &SETTING)?);
    for change in changes {
        apply(&change.body().deserialize::<(String, String, OwnedValue)>()?.2);
    }
    Ok(())
}

fn apply(scheme: &OwnedValue) {
    let is_dark = scheme.downcast_ref::<u32>() == Ok(PREFERS_DARK);
    hub::post(Message::SystemTheme { is_dark });
}
