//! One value of each type, made on first use, so that an area can keep state without `Studio` knowing of it.

use parking_lot::Mutex;
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct States(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl States {
    pub fn get<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let state = self.0.lock().entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        state.downcast().expect("stored under its own type id")
    }
}
