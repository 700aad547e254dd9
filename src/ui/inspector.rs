//! The fields of the sidebar, or of the open form.

use std::pin::Pin;

use cxx_qt::CxxQtType;
use cxx_qt_lib::{QModelIndex, QPointF, QString, QUrl, QVariant};

use super::{convert, hub, lists};
use crate::editor::{Editor, Field};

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
        include!("cxx-qt-lib/qurl.h");
        type QUrl = cxx_qt_lib::QUrl;
        include!("cxx-qt-lib/qpointf.h");
        type QPointF = cxx_qt_lib::QPointF;
        include!(<QtCore/QAbstractListModel>);
        type QAbstractListModel;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        #[qobject]
        #[qml_element]
        #[base = QAbstractListModel]
        #[qproperty(bool, form)]
        #[qproperty(i32, rewinds)]
        type Inspector = super::InspectorRust;

        /// Stores typed text in a field, and returns whether it was accepted.
        #[qinvokable]
        fn type_in(self: &Inspector, row: i32, component: i32, text: &QString) -> bool;
        #[qinvokable]
        fn begin_gesture(self: &Inspector);
        #[qinvokable]
        fn drag(self: &Inspector, row: i32, component: i32, pixels: f64);
        #[qinvokable]
        fn end_gesture(self: &Inspector);
        #[qinvokable]
        fn step(self: &Inspector, row: i32, component: i32, steps: f64);
        #[qinvokable]
        fn choose(self: &Inspector, row: i32, index: i32);
        #[qinvokable]
        fn pick_color(self: &Inspector, row: i32, text: &QString);
        #[qinvokable]
        fn pick_file(self: &Inspector, row: i32, url: &QUrl);
        /// Picks a built-in image. An empty name removes the image.
        #[qinvokable]
        fn pick_builtin(self: &Inspector, row: i32, name: &QString);
        #[qinvokable]
        fn reset(self: &Inspector, row: i32);
        #[qinvokable]
        fn forget_refusal(self: &Inspector);
        #[qinvokable]
        fn move_point(self: &Inspector, row: i32, index: i32, place: QPointF);
        #[qinvokable]
        fn add_point(self: &Inspector, row: i32, place: QPointF);
        #[qinvokable]
        fn remove_point(self: &Inspector, row: i32, index: i32);

        #[cxx_override]
        fn row_count(self: &Inspector, parent: &QModelIndex) -> i32;
        #[cxx_override]
        fn role_names(self: &Inspector) -> QHash_i32_QByteArray;
        #[cxx_override]
        fn data(self: &Inspector, index: &QModelIndex, role: i32) -> QVariant;
    }

    #[auto_cxx_name]
    unsafe extern "RustQt" {
        #[inherit]
        fn begin_insert_rows(
            self: Pin<&mut Inspector>,
            parent: &QModelIndex,
            first: i32,
            last: i32,
        );
        #[inherit]
        fn end_insert_rows(self: Pin<&mut Inspector>);
        #[inherit]
        fn begin_remove_rows(
            self: Pin<&mut Inspector>,
            parent: &QModelIndex,
            first: i32,
            last: i32,
        );
        #[inherit]
        fn end_remove_rows(self: Pin<&mut Inspector>);
        #[inherit]
        fn index(self: &Inspector, row: i32, column: i32, parent: &QModelIndex) -> QModelIndex;
        #[inherit]
        #[qsignal]
        fn data_changed(
            self: Pin<&mut Inspector>,
            first: &QModelIndex,
            last: &QModelIndex,
            roles: &QList_i32,
        );
    }

    impl cxx_qt::Threading for Inspector {}
    impl cxx_qt::Initialize for Inspector {}
}

impl cxx_qt::Initialize for qobject::Inspector {
    fn initialize(mut self: Pin<&mut Self>) {
        self.as_mut().on_form_changed(Self::refresh).release();
        hub::subscribe(self, Self::refresh);
    }
}

const ROLES: [&str; 10] = [
    "control", "label", "help", "unit", "texts", "chosen", "preview", "canReset", "refusal",
    "remark",
];

/// The state behind the QML list model `Inspector`: the fields of the sidebar or the form.
#[derive(Default)]
pub struct InspectorRust {
    rows: Vec<Field>,
    form: bool,
    rewinds: i32,
}

impl qobject::Inspector {
    fn refresh(mut self: Pin<&mut Self>) {
        let is_same =
            |old: &Field, new: &Field| (old.control, &old.label) == (new.control, &new.label);
        let fields = if self.form { Editor::form_fields } else { Editor::fields };
        lists::update_rows!(self, hub::read(fields), is_same);
        self.set_rewinds(hub::read(Editor::field_rewinds));
    }

    fn change<T: Default>(&self, row: i32, action: impl FnOnce(&mut Editor, &Field) -> T) -> T {
        let field = self.rows.get(row as usize);
        field.map(|field| hub::change(|editor| editor.on_field(field, action))).unwrap_or_default()
    }

    fn type_in(&self, row: i32, component: i32, text: &QString) -> bool {
        self.change(row, |editor, field| {
            editor.type_in(field, component as usize, &text.to_string())
        })
    }

    fn begin_gesture(&self) {
        hub::change(Editor::begin_gesture);
    }

    fn drag(&self, row: i32, component: i32, pixels: f64) {
        self.change(row, |editor, field| editor.drag_field(field, component as usize, pixels));
    }

    fn end_gesture(&self) {
        hub::change(Editor::end_gesture);
    }

    fn step(&self, row: i32, component: i32, steps: f64) {
        self.change(row, |editor, field| editor.step_field(field, component as usize, steps));
    }

    fn choose(&self, row: i32, index: i32) {
        self.change(row, |editor, field| editor.choose(field, index as usize));
    }

    fn pick_color(&self, row: i32, text: &QString) {
        self.change(row, |editor, field| editor.pick_color(field, &text.to_string()));
    }

    fn pick_file(&self, row: i32, url: &QUrl) {
        self.change(row, |editor, field| editor.pick_file(field, &convert::local_path(url)));
    }

    fn pick_builtin(&self, row: i32, name: &QString) {
        self.change(row, |editor, field| editor.pick_builtin_image(field, &name.to_string()));
    }

    fn reset(&self, row: i32) {
        self.change(row, Editor::reset_field);
    }

    fn forget_refusal(&self) {
        hub::change(Editor::forget_refusal);
    }

    fn move_point(&self, row: i32, index: i32, place: QPointF) {
        self.change(row, |editor, field| {
            editor.move_point(field, index as usize, convert::point(place))
        });
    }

    fn add_point(&self, row: i32, place: QPointF) {
        self.change(row, |editor, field| editor.add_point(field, convert::point(place)));
    }

    fn remove_point(&self, row: i32, index: i32) {
        self.change(row, |editor, field| editor.remove_point(field, index as usize));
    }

    fn row_count(&self, _: &QModelIndex) -> i32 {
        self.rows.len() as i32
    }

    fn role_names(&self) -> qobject::QHash_i32_QByteArray {
        lists::role_names(&ROLES)
    }

    fn data(&self, index: &QModelIndex, role: i32) -> QVariant {
        let Some(field) = self.rows.get(index.row() as usize) else { return QVariant::default() };
        let text = |text: &str| QVariant::from(&QString::from(text));
        match lists::role_name(&ROLES, role) {
            "control" => text(field.control),
            "label" => text(&field.label),
            "help" => text(&field.help),
            "unit" => text(field.unit),
            "texts" => (&convert::string_list(&field.texts)).into(),
            "chosen" => (&field.chosen).into(),
            "preview" => text(&field.preview),
            "canReset" => (&field.can_reset).into(),
            "refusal" => text(&field.refusal),
            "remark" => text(&field.remark),
            _ => QVariant::default(),
        }
    }
}
