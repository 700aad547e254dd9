//! The list of objects and lights.

use std::pin::Pin;
use std::sync::Arc;

use cxx_qt::CxxQtType;
use cxx_qt_lib::{QModelIndex, QString, QVariant};

use super::convert::text_variant;
use super::{hub, lists};
use crate::editor::{Input, ListRow, Views};
use crate::scene::{Id, Scene};
use crate::text::language;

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
        #[qproperty(i32, selected_row)]
        type SceneList = super::SceneListRust;

        #[qinvokable]
        fn select(self: &SceneList, row: i32);
        #[qinvokable]
        fn name_at(self: &SceneList, row: i32) -> QString;
        #[qinvokable]
        fn rename(self: &SceneList, row: i32, name: &QString);
        #[qinvokable]
        fn toggle_hidden(self: &SceneList, row: i32);
        #[qinvokable]
        fn reorder(self: &SceneList, row: i32, to: i32);

        #[cxx_override]
        fn row_count(self: &SceneList, parent: &QModelIndex) -> i32;
        #[cxx_override]
        fn role_names(self: &SceneList) -> QHash_i32_QByteArray;
        #[cxx_override]
        fn data(self: &SceneList, index: &QModelIndex, role: i32) -> QVariant;
    }

    #[auto_cxx_name]
    unsafe extern "RustQt" {
        #[inherit]
        fn begin_insert_rows(
            self: Pin<&mut SceneList>,
            parent: &QModelIndex,
            first: i32,
            last: i32,
        );
        #[inherit]
        fn end_insert_rows(self: Pin<&mut SceneList>);
        #[inherit]
        fn begin_remove_rows(
            self: Pin<&mut SceneList>,
            parent: &QModelIndex,
            first: i32,
            last: i32,
        );
        #[inherit]
        fn end_remove_rows(self: Pin<&mut SceneList>);
        #[inherit]
        fn index(self: &SceneList, row: i32, column: i32, parent: &QModelIndex) -> QModelIndex;
        #[inherit]
        #[qsignal]
        fn data_changed(
            self: Pin<&mut SceneList>,
            first: &QModelIndex,
            last: &QModelIndex,
            roles: &QList_i32,
        );
    }

    impl cxx_qt::Threading for SceneList {}
    impl cxx_qt::Initialize for SceneList {}
}

impl cxx_qt::Initialize for qobject::SceneList {
    fn initialize(self: Pin<&mut Self>) {
        hub::subscribe(self, Views::SCENE_LIST, Self::refresh);
    }
}

const ROLES: &[lists::Role<ListRow>] = &[
    ("name", |row| text_variant(&row.name)),
    ("kind", |row| text_variant(row.icon)),
    ("hidden", |row| (&row.is_hidden).into()),
];

/// The state behind the QML list model `SceneList`: the objects and lights.
#[derive(Default)]
pub struct SceneListRust {
    rows: Vec<ListRow>,
    /// The scene that the rows were made from.
    scene: Arc<Scene>,
    language: &'static str,
    /// The selected row, or −1 with nothing selected.
    selected_row: i32,
}

impl qobject::SceneList {
    fn refresh(mut self: Pin<&mut Self>) {
        let scene = hub::read(|workspace| workspace.document.scene().clone());
        if !Arc::ptr_eq(&scene, &self.scene) || self.language != language() {
            self.as_mut().rust_mut().language = language();
            self.as_mut().rust_mut().scene = scene;
            lists::update_rows!(self, ListRow::all_of(&self.scene), |old, new| old.id == new.id);
        }
        let row = hub::read(|workspace| workspace.document.selection())
            .and_then(|id| self.rows.iter().position(|row| row.id == id));
        self.set_selected_row(row.map_or(-1, |row| row as i32));
    }

    fn id(&self, row: i32) -> Option<Id> {
        self.rows.get(row as usize).map(|row| row.id)
    }

    fn select(&self, row: i32) {
        hub::send(Input::Select(self.id(row)));
    }

    fn send(&self, row: i32, input: impl FnOnce(Id) -> Input) {
        if let Some(id) = self.id(row) {
            hub::send(input(id));
        }
    }

    fn name_at(&self, row: i32) -> QString {
        self.rows.get(row as usize).map(|row| (&row.name).into()).unwrap_or_default()
    }

    fn rename(&self, row: i32, name: &QString) {
        self.send(row, |id| Input::Rename(id, name.to_string()));
    }

    fn toggle_hidden(&self, row: i32) {
        self.send(row, Input::ToggleHidden);
    }

    fn reorder(&self, row: i32, to: i32) {
        self.send(row, |id| Input::MoveToRow(id, to as usize));
    }

    fn row_count(&self, _: &QModelIndex) -> i32 {
        self.rows.len() as i32
    }

    fn role_names(&self) -> qobject::QHash_i32_QByteArray {
        lists::role_names(ROLES)
    }

    fn data(&self, index: &QModelIndex, role: i32) -> QVariant {
        lists::data(&self.rows, ROLES, index, role)
    }
}
