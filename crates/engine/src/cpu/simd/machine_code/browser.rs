//! Has the browser compile a module, and puts its function into the page's own table, from where Rust can call it.

use std::cell::RefCell;

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use crate::cpu::row::Row;

pub(super) type Function = unsafe extern "C" fn(start: *mut Row, end: *mut Row, workspace: *mut Row);

thread_local! {
    /// A table cannot shrink, so its entries are used again.
    static FREE_ENTRIES: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// This is the function's index in the table.
pub(super) struct LoadedCode(u32);

impl LoadedCode {
    /// Returns `None` if the browser refuses the module.
    pub fn new(module: &[u8]) -> Option<Self> {
        let object_with = |key: &str, value: &JsValue| {
            let object = Object::new();
            Reflect::set(&object, &key.into(), value).ok().map(|_| object)
        };
        let imports = object_with("page", &object_with("memory", &wasm_bindgen::memory())?.into())?;
        let instance = Instance::new(&Module::new(&Uint8Array::from(module)).ok()?, &imports).ok()?;
        let function = Reflect::get(&instance.exports(), &"step".into()).ok()?;
        let table: Table = wasm_bindgen::function_table().unchecked_into();
        let entry = Self(FREE_ENTRIES.with_borrow_mut(Vec::pop).or_else(|| table.grow(1).ok())?);
        table.set(entry.0, function.unchecked_ref()).ok()?;
        Some(entry)
    }

    /// Returns what a pointer to the function holds.
    #[inline(always)]
    pub fn address(&self) -> *const u8 {
        std::ptr::without_provenance(self.0 as usize)
    }
}

impl Drop for LoadedCode {
    fn drop(&mut self) {
        FREE_ENTRIES.with_borrow_mut(|entries| entries.push(self.0));
    }
}
