//! The question or the form that waits for the user.

use std::pin::Pin;

use cxx_qt_lib::{QString, QStringList};

use super::convert::string_list;
use super::hub;
use crate::editor::{Input, Views, Workspace};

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
        /// The open question and form. `question` or `form_title` is empty while none is open.
        #[qobject]
        #[qml_element]
        #[qml_singleton]
        #[qproperty(QString, question)]
        #[qproperty(QString, explanation)]
        #[qproperty(QStringList, answers)]
        #[qproperty(QString, form_title)]
        #[qproperty(QString, form_button)]
        #[qproperty(QString, form_note)]
        #[qproperty(QString, form_refusal)]
        type Prompt = super::PromptRust;

        /// Answers the question with the button at `index`. −1 cancels.
        #[qinvokable]
        fn answer(self: &Prompt, index: i32);
        #[qinvokable]
        fn submit_form(self: &Prompt);
        #[qinvokable]
        fn cancel_form(self: &Prompt);
    }

    impl cxx_qt::Threading for Prompt {}
    impl cxx_qt::Initialize for Prompt {}
}

/// The state behind the QML singleton `Prompt`: the texts of the open question and form.
#[derive(Default)]
pub struct PromptRust {
    question: QString,
    explanation: QString,
    answers: QStringList,
    form_title: QString,
    form_button: QString,
    form_note: QString,
    form_refusal: QString,
}

impl cxx_qt::Initialize for qobject::Prompt {
    fn initialize(self: Pin<&mut Self>) {
        hub::subscribe(self, Views::SHEETS, Self::refresh);
    }
}

impl qobject::Prompt {
    fn refresh(mut self: Pin<&mut Self>) {
        let form = hub::read(|workspace| {
            workspace.modals.form().map(|form| (form.texts(), form.refusal().to_owned()))
        });
        let ((title, button), refusal) = form.unwrap_or_default();
        self.as_mut().set_form_button(button.into());
        self.as_mut().set_form_note(hub::read(Workspace::form_note).into());
        self.as_mut().set_form_refusal(refusal.into());
        self.as_mut().set_form_title(title.into());

        let question = hub::read(|workspace| {
            let question = workspace.modals.question()?;
            Some((
                question.title.clone(),
                question.text.clone(),
                string_list(question.answers.iter().map(|(label, _)| label)),
            ))
        });
        let (title, text, answers) = question.unwrap_or_default();
        self.as_mut().set_explanation(text.into());
        self.as_mut().set_answers(answers);
        self.set_question(title.into());
    }

    fn answer(&self, index: i32) {
        hub::send(Input::Answer(index as usize));
    }

    fn submit_form(&self) {
        hub::send(Input::SubmitForm);
    }

    fn cancel_form(&self) {
        hub::send(Input::CancelForm);
    }
}
