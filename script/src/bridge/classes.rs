//! The objects that hold node ids: raw nodes and wrappers.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use rquickjs::qjs;
use sente_kernel::{NodeId, Row};

use super::runtime::context;
use super::{Result, Throw, Value};

thread_local! {
    static FIRST_CLASS: Cell<qjs::JSClassID> = const { Cell::new(0) };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Node,
    /// A wrapper of one node, whose id is packed into the opaque pointer.
    One,
    /// Its opaque pointer is to a length and then that many ids. They lie in QuickJS's heap, so that they count towards
    /// its limit and its next collection.
    Many,
}

const _: () = assert!(usize::BITS == 64, "a node id is packed into a pointer");

impl Class {
    const ALL: [(Self, &CStr); 3] = [(Self::Node, c"Node"), (Self::One, c"Wrapper"), (Self::Many, c"Wrapper")];

    #[inline]
    fn id(self) -> qjs::JSClassID {
        FIRST_CLASS.get() + self as qjs::JSClassID
    }

    /// # Safety
    /// The runtime must be this thread's.
    pub(super) unsafe fn register_all(runtime: *mut qjs::JSRuntime) {
        for (class, name) in Self::ALL {
            // SAFETY: The runtime lives, and the pointer is ours to write.
            let id = unsafe { qjs::JS_NewClassID(runtime, &mut 0) };
            if class == Self::Node {
                FIRST_CLASS.set(id);
            }
            assert_eq!(id, class.id(), "class ids are consecutive");
            let (class_name, finalizer) = (name.as_ptr(), (class == Self::Many).then_some(free_many as _));
            let definition = qjs::JSClassDef { class_name, finalizer, gc_mark: None, call: None, exotic: null_mut() };
            // SAFETY: QuickJS copies the definition.
            unsafe { qjs::JS_NewClass(runtime, id, &definition) };
        }
    }
}

unsafe extern "C" fn free_many(runtime: *mut qjs::JSRuntime, object: qjs::JSValue) {
    // SAFETY: QuickJS finalizes an object once, and its opaque is null or the block from `holding_many`.
    unsafe { qjs::js_free_rt(runtime, qjs::JS_GetOpaque(object, Class::Many.id())) }
}

impl Value {
    /// An object of class [`Class::Node`] or [`Class::One`].
    pub fn holding_one(class: Class, prototype: &Value, id: NodeId) -> Result {
        assert!(class != Class::Many);
        let object = Self::of_class(class, prototype)?;
        let bits = (id.generation as usize) << 32 | id.row.index();
        // SAFETY: The object is of our class, whose opaque is never dereferenced.
        unsafe { qjs::JS_SetOpaque(object.raw(), std::ptr::without_provenance_mut(bits)) };
        Ok(object)
    }

    pub fn holding_many(prototype: &Value, ids: &[NodeId]) -> Result {
        let object = Self::of_class(Class::Many, prototype)?;
        // SAFETY: The block has room for the length and the ids, and QuickJS aligns it to 8. The finalizer frees it.
        unsafe {
            let block = qjs::js_malloc(context(), (size_of::<usize>() + size_of_val(ids)) as _).cast::<usize>();
            if block.is_null() {
                return Err(Throw::Pending);
            }
            block.write(ids.len());
            block.add(1).cast::<NodeId>().copy_from_nonoverlapping(ids.as_ptr(), ids.len());
            qjs::JS_SetOpaque(object.raw(), block.cast());
        }
        Ok(object)
    }

    fn of_class(class: Class, prototype: &Value) -> Result {
        // SAFETY: The class is registered, and the prototype is only borrowed.
        unsafe { Self::checked(qjs::JS_NewObjectProtoClass(context(), prototype.raw(), class.id())) }
    }

    #[inline]
    fn opaque(&self, class: Class) -> *mut c_void {
        // SAFETY: It takes any value, and gives null unless the class matches.
        unsafe { qjs::JS_GetOpaque(self.raw(), class.id()) }
    }

    /// The id in a raw node or in a wrapper of one node.
    #[inline]
    pub fn as_node(&self) -> Option<NodeId> {
        // Generations start at 1, so an id is never null.
        let bits =
            [Class::One, Class::Node].into_iter().map(|class| self.opaque(class).addr()).find(|&bits| bits != 0)?;
        Some(NodeId { row: Row(bits as u32), generation: (bits >> 32) as u32 })
    }

    #[inline]
    pub fn held_many(&self) -> Option<&[NodeId]> {
        let block = self.opaque(Class::Many).cast::<usize>();
        // SAFETY: It is null or the block from `holding_many`, which never changes and lives as long as the object.
        (!block.is_null()).then(|| unsafe { std::slice::from_raw_parts(block.add(1).cast(), *block) })
    }
}
