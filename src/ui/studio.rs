//! The commands of the menus, and the state that their items show.

use std::pin::Pin;

use cxx_qt_lib::{QString, QStringList, QUrl};

use super::convert::{local_path, string_list};
use super::hub;
use crate::edit::HistoryDirection;
use crate::editor::{self, Editor, Intent, Request};

#[cxx_qt::bridge]
pub mod qobject {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qstring.h");
        type QString = cxx_qt_lib::QString;
        include!("cxx-qt-lib/qstringlist.h");
        type QStringList = cxx_qt_lib::QStringList;
        include!("cxx-qt-lib/qurl.h");
        type QUrl = cxx_qt_lib::QUrl;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        #[qobject]
        #[qml_element]
        #[qml_singleton]
        #[qproperty(QStringList, enabled)]
        #[qproperty(QStringList, ticked)]
        #[qproperty(QStringList, ticked_words)]
        #[qproperty(QStringList, recent)]
        #[qproperty(QString, step_to_undo)]
        #[qproperty(QString, step_to_redo)]
        #[qproperty(QString, theme_choice)]
        #[qproperty(QString, language_choice)]
        #[qproperty(QString, language)]
        #[qproperty(bool, dark)]
        #[qproperty(bool, has_object)]
        #[qproperty(bool, dragging)]
        #[qproperty(bool, playing)]
        #[qproperty(bool, finished)]
        #[qproperty(f64, speed)]
        type Studio = super::StudioRust;

        /// The words of one of the editor's lists, such as `shapes`.
        #[qinvokable]
        fn words(self: &Studio, list: &QString) -> QStringList;
        /// The English label of a word in a list, for `qsTr`.
        #[qinvokable]
        fn label(self: &Studio, list: &QString, word: &QString) -> QString;
        /// Does what a word of a list stands for.
        #[qinvokable]
        fn pick(self: &Studio, list: &QString, word: &QString);
        /// The name filters of a file dialog for `kind`.
        #[qinvokable]
        fn file_filters(self: &Studio, kind: &QString) -> QStringList;
        #[qinvokable]
        fn add_model(self: &Studio, url: &QUrl);
        #[qinvokable]
        fn open(self: &Studio, url: &QUrl);
        #[qinvokable]
        fn open_texture_set(self: &Studio, map: &QUrl);
        #[qinvokable]
        fn open_recent(self: &Studio, path: &QString);
        #[qinvokable]
        fn add_shape(self: &Studio, word: &QString, at_pointer: bool);
        #[qinvokable]
        fn add_light(self: &Studio, word: &QString, at_pointer: bool);
        /// Runs a command that has no argument, by its name in the editor's table.
        #[qinvokable]
        fn run(self: &Studio, command: &QString);
        #[qinvokable]
        fn remember_size(self: &Studio, width: i32, height: i32);
        /// Sets `finished`, once any question about unsaved work is answered.
        #[qinvokable]
        fn ask_to_quit(self: &Studio);
    }

    impl cxx_qt::Threading for Studio {}
    impl cxx_qt::Initialize for Studio {}
}

/// The state behind the QML singleton `Studio`: what the menus show.
#[derive(Default)]
pub struct StudioRust {
    /// The names of the enabled commands.
    enabled: QStringList,
    /// The names of the ticked commands.
    ticked: QStringList,
    /// The ticked list entries, each as `list:word`.
    ticked_words: QStringList,
    recent: QStringList,
    step_to_undo: QString,
    step_to_redo: QString,
    theme_choice: QString,
    language_choice: QString,
    /// The language in use.
    language: QString,
    dark: bool,
    has_object: bool,
    dragging: bool,
    playing: bool,
    finished: bool,
    speed: f64,
}

impl cxx_qt::Initialize for qobject::Studio {
    fn initialize(self: Pin<&mut Self>) {
        hub::subscribe(self, Self::refresh);
    }
}

impl qobject::Studio {
    fn refresh(mut self: Pin<&mut Self>) {
        let step = |way| hub::read(|editor| editor.next_step(way).unwrap_or_default().into());
        self.as_mut().set_enabled(string_list(hub::read(Editor::enabled_commands)));
        self.as_mut().set_ticked(string_list(hub::read(Editor::ticked_commands)));
        self.as_mut().set_ticked_words(string_list(hub::read(Editor::ticked_words)));
        self.as_mut().set_recent(hub::read(|editor| string_list(&editor.preferences().recent)));
        self.as_mut().set_step_to_undo(step(HistoryDirection::Back));
        self.as_mut().set_step_to_redo(step(HistoryDirection::Forward));
        self.as_mut().set_theme_choice(hub::read(|editor| (&editor.preferences().theme).into()));
        self.as_mut()
            .set_language_choice(hub::read(|editor| (&editor.preferences().language).into()));
        self.as_mut().set_language(crate::text::language().into());
        self.as_mut().set_dark(hub::read(Editor::is_dark));
        self.as_mut().set_has_object(hub::read(|editor| editor.selected_object().is_some()));
        self.as_mut().set_dragging(hub::read(Editor::is_in_gesture));
        self.as_mut().set_playing(hub::read(|editor| editor.playback.is_playing));
        self.as_mut().set_speed(hub::read(|editor| editor.playback.speed));
        self.set_finished(hub::read(|editor| editor.is_finished));
    }

    fn words(&self, list: &QString) -> QStringList {
        string_list(editor::menu(&list.to_string()).into_iter().map(|(word, _)| word))
    }

    fn label(&self, list: &QString, word: &QString) -> QString {
        let entry = editor::menu(&list.to_string())
            .into_iter()
            .find(|(entry_word, _)| *entry_word == word.to_string());
        entry.map(|(_, label)| label.into()).unwrap_or_default()
    }

    fn pick(&self, list: &QString, word: &QString) {
        hub::change(|editor| editor.pick(&list.to_string(), &word.to_string()));
    }

    fn file_filters(&self, kind: &QString) -> QStringList {
        string_list(crate::editor::file_filters(&kind.to_string()))
    }

    fn add_model(&self, url: &QUrl) {
        hub::change(|editor| editor.add_model(local_path(url)));
    }

    fn open(&self, url: &QUrl) {
        hub::change(|editor| editor.request(Intent::Open(Request::of(local_path(url)))));
    }

    fn open_texture_set(&self, map: &QUrl) {
        hub::change(|editor| editor.open_texture_set(&local_path(map)));
    }

    fn open_recent(&self, path: &QString) {
        hub::change(|editor| editor.request(Intent::Open(Request::of(path.to_string()))));
    }

    fn add_shape(&self, word: &QString, at_pointer: bool) {
        hub::change(|editor| editor.add_shape(&word.to_string(), at_pointer));
    }

    fn add_light(&self, word: &QString, at_pointer: bool) {
        hub::change(|editor| editor.add_light(&word.to_string(), at_pointer));
    }

    fn run(&self, command: &QString) {
        hub::change(|editor| editor.run(&command.to_string()));
    }

    fn remember_size(&self, width: i32, height: i32) {
        hub::change(|editor| editor.remember_size(glam::ivec2(width, height).as_uvec2()));
    }

    fn ask_to_quit(&self) {
        hub::change(Editor::ask_to_quit);
    }
}
