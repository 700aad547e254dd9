//! The time, and the list of tracks.

use std::pin::Pin;

use cxx_qt::CxxQtType;
use cxx_qt_lib::{QList, QModelIndex, QVariant};

use super::convert::text_variant;
use super::{hub, lists};
use crate::editor::{Input, TimelineInput, TrackRow, Views, Workspace};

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
        include!(<QtCore/QAbstractListModel>);
        type QAbstractListModel;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        #[qobject]
        #[qml_element]
        #[base = QAbstractListModel]
        #[qproperty(bool, shown)]
        #[qproperty(f64, length)]
        #[qproperty(f64, time)]
        type Timeline = super::TimelineRust;

        /// A press on the track in `row`, or with −1 on the ruler. Places are shares of the length.
        #[qinvokable]
        fn press(self: &Timeline, row: i32, share: f64, reach: f64);
        #[qinvokable]
        fn drag(self: &Timeline, share: f64);
        #[qinvokable]
        fn release(self: &Timeline);

        #[cxx_override]
        fn row_count(self: &Timeline, parent: &QModelIndex) -> i32;
        #[cxx_override]
        fn role_names(self: &Timeline) -> QHash_i32_QByteArray;
        #[cxx_override]
        fn data(self: &Timeline, index: &QModelIndex, role: i32) -> QVariant;
    }

    #[auto_cxx_name]
    unsafe extern "RustQt" {
        #[inherit]
        fn begin_insert_rows(self: Pin<&mut Timeline>, parent: &QModelIndex, first: i32, last: i32);
        #[inherit]
        fn end_insert_rows(self: Pin<&mut Timeline>);
        #[inherit]
        fn begin_remove_rows(self: Pin<&mut Timeline>, parent: &QModelIndex, first: i32, last: i32);
        #[inherit]
        fn end_remove_rows(self: Pin<&mut Timeline>);
        #[inherit]
        fn index(self: &Timeline, row: i32, column: i32, parent: &QModelIndex) -> QModelIndex;
        #[inherit]
        #[qsignal]
        fn data_changed(
            self: Pin<&mut Timeline>,
            first: &QModelIndex,
            last: &QModelIndex,
            roles: &QList_i32,
        );
    }

    impl cxx_qt::Threading for Timeline {}
    impl cxx_qt::Initialize for Timeline {}
}

impl cxx_qt::Initialize for qobject::Timeline {
    fn initialize(mut self: Pin<&mut Self>) {
        hub::subscribe(self.as_mut(), Views::TRACKS, Self::refresh_tracks);
        hub::subscribe(self, Views::CLOCK, Self::refresh_time);
    }
}

const ROLES: &[lists::Role<TrackRow>] = &[
    ("label", |row| text_variant(&row.label)),
    ("keyframes", |row| {
        let mut list = QList::<QVariant>::default();
        list.extend(row.keyframes.iter().map(QVariant::from));
        (&list).into()
    }),
    ("selected", |row| (&row.selected.map_or(-1, |index| index as i32)).into()),
];

/// The state behind the QML list model `Timeline`: the tracks.
#[derive(Default)]
pub struct TimelineRust {
    rows: Vec<TrackRow>,
    /// Whether the scene has keyframes or plays a clip.
    shown: bool,
    /// The seconds that the timeline spans.
    length: f64,
    time: f64,
}

impl qobject::Timeline {
    fn refresh_tracks(mut self: Pin<&mut Self>) {
        let rows = hub::read(|Workspace { document, session, viewport, .. }| {
            session.timeline.rows(document, viewport.playback())
        });
        lists::update_rows!(self, rows, |old, new| old.id == new.id);
        let length = hub::read(|workspace| workspace.viewport.playback().length());
        self.as_mut().set_length(length.unwrap_or(1.0));
        self.set_shown(length.is_some());
    }

    fn refresh_time(self: Pin<&mut Self>) {
        self.set_time(hub::read(|workspace| workspace.viewport.playback().shown_time()));
    }

    fn press(&self, row: i32, share: f64, reach: f64) {
        let track = self.rows.get(row as usize).map(|row| row.id);
        hub::send(Input::Timeline(TimelineInput::Press { track, share, reach }));
    }

    fn drag(&self, share: f64) {
        hub::send(Input::Timeline(TimelineInput::Drag(share)));
    }

    fn release(&self) {
        hub::send(Input::Timeline(TimelineInput::Release));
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
