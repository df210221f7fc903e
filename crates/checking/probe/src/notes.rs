//! Notes the values of a traced step: the first turns at each trace point, and the last.

use std::{
    collections::BTreeMap,
    fmt::Debug,
    sync::{Mutex, PoisonError},
};

use record::{Event, Note, Value};

use crate::{events::emit, recorded::Recorded};

const FIRST_TURNS: usize = 3;
const LONGEST_TEXT: usize = 200;

/// The latest note of each trace point, while the traced call runs.
static LATEST: Mutex<Option<BTreeMap<usize, Note>>> = Mutex::new(None);

/// Notes a value in the best form that its type has.
#[macro_export]
macro_rules! note {
    ($point:expr, $value:expr, [$($counter:expr),*]) => {{
        #[allow(unused_imports)]
        use $crate::notes::{AsData as _, AsNothing as _, AsText as _, Seen};
        $crate::notes::note($point, &[$(&$counter),*], &|| (&&&Seen(&$value)).seen());
    }};
}

/// Method lookup tries the traits below in turn, one reference fewer each time.
pub struct Seen<'a, T: ?Sized>(pub &'a T);

pub trait AsData {
    fn seen(&self) -> Option<Value>;
}

impl<T: Recorded + ?Sized> AsData for &&Seen<'_, T> {
    fn seen(&self) -> Option<Value> {
        Some(self.0.record())
    }
}

pub trait AsText {
    fn seen(&self) -> Option<Value>;
}

impl<T: Debug + ?Sized> AsText for &Seen<'_, T> {
    fn seen(&self) -> Option<Value> {
        let text: String = format!("{:?}", self.0).chars().take(LONGEST_TEXT).collect();
        // What `backward` returns prints as ids and shapes, and none of its numbers.
        (!text.starts_with("GradStore")).then_some(Value::Exact(text))
    }
}

pub trait AsNothing {
    fn seen(&self) -> Option<Value> {
        None
    }
}

impl<T: ?Sized> AsNothing for Seen<'_, T> {}

pub fn note(point: usize, counters: &[&dyn Debug], value: &dyn Fn() -> Option<Value>) {
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(latest) = latest.as_mut()
        && let Some(value) = value()
    {
        let note = Note {
            point,
            turn: latest.get(&point).map_or(0, |before| before.turn + 1),
            counters: counters.iter().map(|it| format!("{it:?}")).collect(),
            value,
        };
        // These are written at once, so that they are there even if the step never returns.
        if note.turn < FIRST_TURNS {
            let _ = emit(&Event::Noted(note.clone()));
        }
        latest.insert(point, note);
    }
}

pub(crate) fn begin() {
    *LATEST.lock().unwrap_or_else(PoisonError::into_inner) = Some(BTreeMap::new());
}

pub(crate) fn end() {
    let latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner).take();
    for note in latest.into_iter().flat_map(BTreeMap::into_values) {
        if note.turn >= FIRST_TURNS {
            let _ = emit(&Event::Noted(note));
        }
    }
}
