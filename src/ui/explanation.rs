//! The lines of one card: the probe's, the findings, a lesson or a comparison.

use std::pin::Pin;

use cxx_qt::CxxQtType;
use cxx_qt_lib::{QModelIndex, QString, QVariant};

use super::{hub, lists};
use crate::explain::{Line, Style};

#[cxx_qt::bridge]
pub mod qobject {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qhash.h");
        type QHash_i32_QByteArray = cxx_qt_lib::QHash<cxx_qt_lib::QHashPair_i32_QByteArray>;
        include!("cxx-qt-lib/qlist.h");
        type QList_i32 = cxx_qt_lib::QList<i32>;
        include!("cxx-qt-lib/qmodelindex.h");
        type QModelIndex = cxx_qt_lib::QModelIndex;
        include!("cxx-qt-lib/qvariant.h");
        type QVariant = cxx_qt_lib::QVariant;
        include!("cxx-qt-lib/qstring.h");
        type QString = cxx_qt_lib::QString;
        include!(<QtCore/QAbstractListModel>);
        type QAbstractListModel;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        #[qobject]
        #[qml_element]
        #[base = QAbstractListModel]
        #[qproperty(bool, has_lines)]
        type Explanation = super::ExplanationRust;

        /// Chooses which of the editor's cards the model lists.
        #[qinvokable]
        fn show(self: Pin<&mut Explanation>, topic: &QString);
        /// Copies the section under the heading at `row`, or all lines with −1.
        #[qinvokable]
        fn copy(self: &Explanation, row: i32);
        #[qinvokable]
        fn apply_cure(self: &Explanation, row: i32);
        #[qinvokable]
        fn close(self: &Explanation);

        #[cxx_override]
        fn row_count(self: &Explanation, parent: &QModelIndex) -> i32;
        #[cxx_override]
        fn role_names(self: &Explanation) -> QHash_i32_QByteArray;
        #[cxx_override]
        fn data(self: &Explanation, index: &QModelIndex, role: i32) -> QVariant;
    }

    #[auto_cxx_name]
    unsafe extern "RustQt" {
        #[inherit]
        fn begin_insert_rows(
            self: Pin<&mut Explanation>,
            parent: &QModelIndex,
            first: i32,
            last: i32,
        );
        #[inherit]
        fn end_insert_rows(self: Pin<&mut Explanation>);
        #[inherit]
        fn begin_remove_rows(
            self: Pin<&mut Explanation>,
            parent: &QModelIndex,
            first: i32,
            last: i32,
        );
        #[inherit]
        fn end_remove_rows(self: Pin<&mut Explanation>);
        #[inherit]
        fn index(self: &Explanation, row: i32, column: i32, parent: &QModelIndex) -> QModelIndex;
        #[inherit]
        #[qsignal]
        fn data_changed(
            self: Pin<&mut Explanation>,
            first: &QModelIndex,
            last: &QModelIndex,
            roles: &QList_i32,
        );
    }

    impl cxx_qt::Threading for Explanation {}
    impl cxx_qt::Initialize for Explanation {}
}

impl cxx_qt::Initialize for qobject::Explanation {
    fn initialize(self: Pin<&mut Self>) {
        hub::subscribe(self, Self::refresh);
    }
}

const ROLES: [&str; 3] = ["words", "kind", "swatch"];

/// The state behind the QML list model `Explanation`: the lines of one card.
#[derive(Default)]
pub struct ExplanationRust {
    topic: String,
    rows: Vec<Line>,
    has_lines: bool,
}

impl qobject::Explanation {
    fn refresh(mut self: Pin<&mut Self>) {
        let lines = hub::read(|editor| editor.card(&self.topic));
        self.as_mut().set_has_lines(!lines.is_empty());
        // Rows change in place, so that a live card keeps its scroll position.
        lists::update_rows!(self, lines, |_, _| true);
    }

    fn show(mut self: Pin<&mut Self>, topic: &QString) {
        self.as_mut().rust_mut().topic = topic.to_string();
        self.refresh();
    }

    fn copy(&self, row: i32) {
        hub::change(|editor| editor.copy_lines(&self.rows, row.try_into().ok()));
    }

    fn apply_cure(&self, row: i32) {
        if let Some(Style::Fix(index)) = self.rows.get(row as usize).map(|line| line.style) {
            hub::change(|editor| editor.apply_cure(index));
        }
    }

    fn close(&self) {
        hub::change(|editor| editor.close_card(&self.topic));
    }

    fn row_count(&self, _: &QModelIndex) -> i32 {
        self.rows.len() as i32
    }

    fn role_names(&self) -> qobject::QHash_i32_QByteArray {
        lists::role_names(&ROLES)
    }

    fn data(&self, index: &QModelIndex, role: i32) -> QVariant {
        let Some(line) = self.rows.get(index.row() as usize) else { return QVariant::default() };
        let text = match (lists::role_name(&ROLES, role), line.style) {
            ("words", _) => line.for_wrapping(),
            ("kind", Style::Heading) => "heading".into(),
            ("kind", Style::Prose) => "prose".into(),
            ("kind", Style::Code) if line.is_indented() => "indented".into(),
            ("kind", Style::Code) => "code".into(),
            ("kind", Style::Fix(_)) => "cure".into(),
            _ => line.swatch.map(|hex| hex.to_string()).unwrap_or_default(),
        };
        (&QString::from(text)).into()
    }
}
