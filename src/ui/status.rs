//! What the window says: title, status bar, messages and progress.

use std::pin::Pin;

use cxx_qt_lib::QString;

use super::hub;
use crate::editor::{Input, Views, status};

#[cxx_qt::bridge]
pub mod qobject {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qstring.h");
        type QString = cxx_qt_lib::QString;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        #[qobject]
        #[qml_element]
        #[qml_singleton]
        #[qproperty(QString, title)]
        #[qproperty(QString, hint)]
        #[qproperty(QString, statistics)]
        #[qproperty(QString, notice)]
        #[qproperty(QString, activity)]
        #[qproperty(QString, badge)]
        #[qproperty(f64, divider)]
        #[qproperty(bool, has_error)]
        #[qproperty(bool, working)]
        #[qproperty(f64, progress)]
        type Status = super::StatusRust;

        #[qinvokable]
        fn refresh(self: Pin<&mut Status>);
        #[qinvokable]
        fn dismiss(self: &Status);
        #[qinvokable]
        fn cancel(self: &Status);
    }

    impl cxx_qt::Threading for Status {}
    impl cxx_qt::Initialize for Status {}
}

/// The state behind the QML singleton `Status`.
#[derive(Default)]
pub struct StatusRust {
    title: QString,
    hint: QString,
    statistics: QString,
    notice: QString,
    activity: QString,
    badge: QString,
    /// The split view's divider, as a fraction of the width. Negative while there is none.
    divider: f64,
    has_error: bool,
    working: bool,
    /// The running job's progress from 0 to 1. Negative while there is none to show.
    progress: f64,
}

impl cxx_qt::Initialize for qobject::Status {
    fn initialize(mut self: Pin<&mut Self>) {
        hub::subscribe(self.as_mut(), Views::TITLE, |bridge| {
            bridge.set_title(hub::read(status::title).into())
        });
        hub::subscribe(self, Views::STATUS, Self::refresh);
    }
}

impl qobject::Status {
    fn refresh(mut self: Pin<&mut Self>) {
        self.as_mut().set_hint(hub::read(status::hint).into());
        self.as_mut().set_statistics(hub::read(status::statistics).into());
        self.as_mut().set_notice(hub::read(|workspace| workspace.notices.text()).into());
        self.as_mut().set_activity(hub::read(status::activity).into());
        self.as_mut().set_badge(hub::read(status::badge).into());
        self.as_mut().set_divider(hub::read(status::divider).unwrap_or(-1.0));
        self.as_mut().set_has_error(hub::read(|workspace| workspace.notices.has_error()));
        self.as_mut().set_working(hub::read(|workspace| workspace.foreground_job().is_some()));
        self.set_progress(hub::read(status::progress).unwrap_or(-1.0));
    }

    fn dismiss(&self) {
        hub::send(Input::DismissNotices);
    }

    fn cancel(&self) {
        hub::send(Input::CancelJob);
    }
}
