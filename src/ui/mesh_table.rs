//! The table of a mesh's vertices and triangles. A mesh may have millions, so the view asks for each row.

use std::pin::Pin;

use cxx_qt_lib::{QString, QStringList};

use super::convert::string_list;
use super::hub;
use crate::editor::{Input, MeshInput, Views};

#[cxx_qt::bridge]
pub mod qobject {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qstring.h");
        type QString = cxx_qt_lib::QString;
        include!("cxx-qt-lib/qstringlist.h");
        type QStringList = cxx_qt_lib::QStringList;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        #[qobject]
        #[qml_element]
        #[qml_singleton]
        #[qproperty(QString, caption)]
        #[qproperty(QString, remark)]
        #[qproperty(QStringList, header)]
        #[qproperty(bool, shows_triangles)]
        #[qproperty(i32, row_count)]
        #[qproperty(i32, selected_row)]
        #[qproperty(i32, triangle_count)]
        #[qproperty(i32, laid_count)]
        #[qproperty(i32, revision)]
        type MeshTable = super::MeshTableRust;

        /// The cells of a row. A binding passes `revision`, so that it follows that.
        #[qinvokable]
        fn cells(self: &MeshTable, row: i32, revision: i32) -> QStringList;
        #[qinvokable]
        fn show_triangles(self: &MeshTable, shows_triangles: bool);
        #[qinvokable]
        fn select(self: &MeshTable, row: i32);
        #[qinvokable]
        fn lay(self: &MeshTable, count: i32);
        /// Begins or ends a drag of the slider, which is one undo step.
        #[qinvokable]
        fn set_dragging(self: &MeshTable, is_dragging: bool);
    }

    impl cxx_qt::Threading for MeshTable {}
    impl cxx_qt::Initialize for MeshTable {}
}

/// The state behind the QML singleton `MeshTable`.
#[derive(Default)]
pub struct MeshTableRust {
    caption: QString,
    remark: QString,
    header: QStringList,
    shows_triangles: bool,
    row_count: i32,
    /// The selected row, or −1.
    selected_row: i32,
    triangle_count: i32,
    /// How many triangles are drawn.
    laid_count: i32,
    /// A counter that rises whenever the rows change.
    revision: i32,
}

impl cxx_qt::Initialize for qobject::MeshTable {
    fn initialize(self: Pin<&mut Self>) {
        hub::subscribe(self, Views::CARDS | Views::SIDEBAR, Self::refresh);
    }
}

impl qobject::MeshTable {
    fn refresh(mut self: Pin<&mut Self>) {
        let new = hub::read(|workspace| {
            let table = &workspace.session.mesh_table;
            MeshTableRust {
                caption: table.caption().into(),
                remark: table.remark().into(),
                header: string_list(table.header()),
                shows_triangles: table.shows_triangles(),
                row_count: table.row_count() as i32,
                selected_row: table.selected_row().map_or(-1, |row| row as i32),
                triangle_count: table.triangle_count() as i32,
                laid_count: table.laid_count(&workspace.document) as i32,
                revision: table.revision() as i32,
            }
        });
        self.as_mut().set_caption(new.caption);
        self.as_mut().set_remark(new.remark);
        self.as_mut().set_header(new.header);
        self.as_mut().set_shows_triangles(new.shows_triangles);
        self.as_mut().set_row_count(new.row_count);
        self.as_mut().set_revision(new.revision);
        self.as_mut().set_selected_row(new.selected_row);
        self.as_mut().set_triangle_count(new.triangle_count);
        self.set_laid_count(new.laid_count);
    }

    fn cells(&self, row: i32, _: i32) -> QStringList {
        string_list(hub::read(|workspace| workspace.session.mesh_table.row(row as usize)))
    }

    fn show_triangles(&self, shows_triangles: bool) {
        hub::send(Input::MeshTable(MeshInput::ShowTriangles(shows_triangles)));
    }

    fn select(&self, row: i32) {
        hub::send(Input::MeshTable(MeshInput::Select(row.max(0) as usize)));
    }

    fn lay(&self, count: i32) {
        hub::send(Input::MeshTable(MeshInput::Lay(count.max(0) as usize)));
    }

    fn set_dragging(&self, is_dragging: bool) {
        hub::send(if is_dragging { Input::BeginGesture } else { Input::EndGesture });
    }
}
