//! The pictures of a comparison.

use std::pin::Pin;
use std::sync::Arc;

use cxx_qt::CxxQtType;
use cxx_qt_lib::{QString, QUrl};

use super::convert::local_path;
use super::hub;
use crate::editor::{Compared, Input, Views};

#[cxx_qt::bridge]
pub mod qobject {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qstring.h");
        type QString = cxx_qt_lib::QString;
        include!("cxx-qt-lib/qurl.h");
        type QUrl = cxx_qt_lib::QUrl;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        /// The comparison's pictures. Each is a URL, and empty while nothing is compared.
        #[qobject]
        #[qml_element]
        #[qml_singleton]
        #[qproperty(QString, ours)]
        #[qproperty(QString, theirs)]
        #[qproperty(QString, map)]
        type Comparison = super::ComparisonRust;

        #[qinvokable]
        fn start(self: &Comparison, picture: &QUrl);
    }

    impl cxx_qt::Threading for Comparison {}
    impl cxx_qt::Initialize for Comparison {}
}

/// The state behind the QML singleton `Comparison`.
#[derive(Default)]
pub struct ComparisonRust {
    /// The comparison that the URLs came from. They are too long to convert on every refresh.
    source: Option<Arc<Compared>>,
    ours: QString,
    theirs: QString,
    map: QString,
}

impl cxx_qt::Initialize for qobject::Comparison {
    fn initialize(self: Pin<&mut Self>) {
        hub::subscribe(self, Views::SHEETS, Self::refresh);
    }
}

impl qobject::Comparison {
    fn refresh(mut self: Pin<&mut Self>) {
        let source = hub::read(|workspace| workspace.modals.comparison().cloned());
        if source.as_ref().map(Arc::as_ptr) != self.source.as_ref().map(Arc::as_ptr) {
            let urls =
                source.as_ref().map(|compared| compared.pictures.each_ref().map(QString::from));
            let [ours, theirs, map] = urls.unwrap_or_default();
            self.as_mut().rust_mut().source = source;
            self.as_mut().set_theirs(theirs);
            self.as_mut().set_map(map);
            self.set_ours(ours);
        }
    }

    fn start(&self, picture: &QUrl) {
        hub::send(Input::CompareWith(local_path(picture)));
    }
}
