//! Conversions between Qt's types and Rust's.

use std::path::PathBuf;

use cxx_qt_lib::{QPointF, QString, QStringList, QUrl};
use glam::DVec2;

pub fn string_list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> QStringList {
    texts.into_iter().map(|text| QString::from(text.as_ref())).collect()
}

/// The local path of a URL. Qt's own file dialog can return a bare path in place of a URL.
pub fn local_path(url: &QUrl) -> PathBuf {
    url.to_local_file()
        .unwrap_or_else(|| if url.is_relative() { url.path() } else { url.to_qstring() })
        .to_string()
        .into()
}

pub fn point(at: QPointF) -> DVec2 {
    DVec2::new(at.x(), at.y())
}
