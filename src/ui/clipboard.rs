//! The system clipboard, which cxx-qt-lib does not wrap.

use crate::editor::ClipboardContent;

#[cxx::bridge]
mod ffi {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qstring.h");
        type QString = cxx_qt_lib::QString;

        include!("shapelight/shim.h");
        #[cxx_name = "copyImage"]
        fn copy_image(rgba: &[u8], width: u32, height: u32);
        #[cxx_name = "copyText"]
        fn copy_text(text: &QString);
    }
}

pub fn set(content: ClipboardContent) {
    match content {
        ClipboardContent::Image(picture) => {
            ffi::copy_image(&picture, picture.width(), picture.height())
        }
        ClipboardContent::Text(text) => ffi::copy_text(&text.into()),
    }
}
