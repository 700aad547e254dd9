//! The bookkeeping that the bridges' list models share.

use std::ops::Range;

use cxx_qt_lib::{QByteArray, QHash, QHashPair_i32_QByteArray, QModelIndex, QVariant};

/// The first custom item role, `Qt::UserRole`.
const FIRST_ROLE: i32 = 256;

/// A role of a list model: its name in QML, and how to get its value from a row.
pub type Role<Row> = (&'static str, fn(&Row) -> QVariant);

pub fn role_names<Row>(roles: &[Role<Row>]) -> QHash<QHashPair_i32_QByteArray> {
    let mut names = QHash::default();
    for (role, (name, _)) in (FIRST_ROLE..).zip(roles) {
        names.insert(role, QByteArray::from(*name));
    }
    names
}

/// The value that `QAbstractItemModel::data` asks for.
pub fn data<Row>(rows: &[Row], roles: &[Role<Row>], index: &QModelIndex, role: i32) -> QVariant {
    let role = usize::try_from(role - FIRST_ROLE).ok().and_then(|index| roles.get(index));
    let row = rows.get(index.row() as usize);
    row.zip(role).map(|(row, (_, value))| value(row)).unwrap_or_default()
}

/// The rows to remove from `old`, and those of `new` to put in their place. Rows before and
/// after stay, and so their delegates keep focus and any drag.
pub fn splice<T>(
    old: &[T],
    new: &[T],
    is_same: impl Fn(&T, &T) -> bool,
) -> (Range<usize>, Range<usize>) {
    let start = old.iter().zip(new).take_while(|(old, new)| is_same(old, new)).count();
    let tails = old[start..].iter().rev().zip(new[start..].iter().rev());
    let kept = tails.take_while(|(old, new)| is_same(old, new)).count();
    (start..old.len() - kept, start..new.len() - kept)
}

/// Brings a list model's `rows` to `$new`, with the signals that views need. It is a macro
/// because each bridge has its own copy of the inherited methods.
macro_rules! update_rows {
    ($model:ident, $new:expr, $is_same:expr) => {{
        let (new, root) = ($new, QModelIndex::default());
        let (removed, added) = super::lists::splice(&$model.rows, &new, $is_same);
        if !removed.is_empty() {
            $model.as_mut().begin_remove_rows(&root, removed.start as i32, removed.end as i32 - 1);
            $model.as_mut().rust_mut().rows.drain(removed);
            $model.as_mut().end_remove_rows();
        }
        if !added.is_empty() {
            $model.as_mut().begin_insert_rows(&root, added.start as i32, added.end as i32 - 1);
            $model
                .as_mut()
                .rust_mut()
                .rows
                .splice(added.start..added.start, new[added].iter().cloned());
            $model.as_mut().end_insert_rows();
        }
        let differs = |row: &usize| $model.rows[*row] != new[*row];
        if let Some((first, last)) = (0..new.len()).find(differs).zip((0..new.len()).rfind(differs))
        {
            $model.as_mut().rust_mut().rows = new;
            let [first, last] = [first, last].map(|row| $model.index(row as i32, 0, &root));
            $model.as_mut().data_changed(&first, &last, &Default::default());
        }
    }};
}
pub(super) use update_rows;
