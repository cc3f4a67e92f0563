//! CaDiCaL's C interface, and the project's only `unsafe` code.
//!
//! The `cadical` crate builds and links the library, but has no methods for options or proofs.
//! So its C functions are declared here. Each method checks what CaDiCaL would abort on.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, IntoRawFd};

use cadical as _;
use xilab_core::Deadline;

type Handle = *mut c_void;
type Terminate = extern "C" fn(*const c_void) -> c_int;

unsafe extern "C" {
    fn ccadical_signature() -> *const c_char;
    fn ccadical_init() -> Handle;
    fn ccadical_release(solver: Handle);
    fn ccadical_set_option(solver: Handle, name: *const c_char, value: c_int);
    fn ccadical_limit(solver: Handle, name: *const c_char, value: c_int);
    fn ccadical_set_terminate(solver: Handle, state: *const c_void, call: Option<Terminate>);
    fn ccadical_trace_proof(solver: Handle, file: *mut libc::FILE, name: *const c_char) -> c_int;
    fn ccadical_close_proof(solver: Handle);
    fn ccadical_add(solver: Handle, literal: c_int);
    fn ccadical_assume(solver: Handle, literal: c_int);
    fn ccadical_solve(solver: Handle) -> c_int;
    fn ccadical_status(solver: Handle) -> c_int;
    fn ccadical_vars(solver: Handle) -> c_int;
    fn ccadical_val(solver: Handle, literal: c_int) -> c_int;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Satisfiable,
    Unsatisfiable,
    Open,
}

impl Status {
    fn of(code: c_int) -> Status {
        match code {
            10 => Status::Satisfiable,
            20 => Status::Unsatisfiable,
            _ => Status::Open,
        }
    }
}

/// One solver. Every `unsafe` call below rests on this: `handle` came from `ccadical_init`, belongs
/// to this value alone, and is released only on drop.
pub(super) struct Cadical {
    handle: Handle,
    /// Whether options can still be set.
    is_new: bool,
    /// The C stream that the solver writes to, and the same file for reading it back.
    trace: Option<(*mut libc::FILE, File)>,
}

// SAFETY: neither a solver nor a C stream is tied to the thread that made it.
unsafe impl Send for Cadical {}

pub(super) fn signature() -> &'static str {
    // SAFETY: it is a string literal of the library.
    unsafe { CStr::from_ptr(ccadical_signature()) }.to_str().unwrap_or("cadical")
}

fn checked(literal: i32) -> c_int {
    assert!(literal != 0 && literal != i32::MIN, "not a literal");
    literal
}

extern "C" fn has_passed(deadline: *const c_void) -> c_int {
    // SAFETY: `until` gives this pointer, and takes it back before the deadline is dropped.
    c_int::from(unsafe { *deadline.cast::<Deadline>() }.check().is_err())
}

impl Cadical {
    pub fn new() -> Cadical {
        Cadical { handle: unsafe { ccadical_init() }, is_new: true, trace: None }
    }

    /// The handle, for a call after which no option can be set.
    fn used(&mut self) -> Handle {
        self.is_new = false;
        self.handle
    }

    pub fn set_option(&mut self, name: &str, value: i32) {
        assert!(self.is_new, "options come before all else");
        let name = CString::new(name).expect("an option's name has no NUL");
        unsafe { ccadical_set_option(self.handle, name.as_ptr(), value) }
    }

    /// FRAT is LRAT that also lists the given clauses. Those are numbered among the derived ones
    /// when clauses are added between searches, so plain LRAT would leave their numbers unknown.
    pub fn trace_to(&mut self, file: File) -> io::Result<()> {
        // The environment could have chosen otherwise.
        for (name, value) in [("veripb", 0), ("frat", 1), ("binary", 1)] {
            self.set_option(name, value);
        }
        let writer = file.try_clone()?;
        // SAFETY: the descriptor is open, and on success the stream becomes its only owner.
        let stream = unsafe { libc::fdopen(writer.as_raw_fd(), c"w".as_ptr()) };
        if stream.is_null() {
            return Err(io::Error::last_os_error());
        }
        let _owned_by_stream = writer.into_raw_fd();
        self.trace = Some((stream, file));
        // SAFETY: the stream is closed only after the solver is released.
        unsafe { ccadical_trace_proof(self.handle, stream, c"trace".as_ptr()) };
        Ok(())
    }

    pub fn into_trace(self) -> io::Result<File> {
        let (stream, file) = self.trace.as_ref().ok_or(io::ErrorKind::NotFound)?;
        // SAFETY: the proof is being traced, and this is the one time that it is closed.
        let is_whole = unsafe {
            ccadical_close_proof(self.handle);
            libc::fflush(*stream) == 0 && libc::ferror(*stream) == 0
        };
        if is_whole { file.try_clone() } else { Err(io::Error::other("a write to it failed")) }
    }

    pub fn add(&mut self, clause: impl Iterator<Item = i32>) {
        let handle = self.used();
        for literal in clause.map(checked).chain([0]) {
            unsafe { ccadical_add(handle, literal) }
        }
    }

    pub fn solve(&mut self, assumed: &[i32], conflicts: Option<u32>, deadline: Deadline) -> Status {
        let handle = self.used();
        for &literal in assumed {
            unsafe { ccadical_assume(handle, checked(literal)) }
        }
        if let Some(conflicts) = conflicts {
            let limit = c_int::try_from(conflicts).unwrap_or(c_int::MAX);
            unsafe { ccadical_limit(handle, c"conflicts".as_ptr(), limit) }
        }
        self.until(deadline, ccadical_solve)
    }

    fn until(&mut self, deadline: Deadline, run: unsafe extern "C" fn(Handle) -> c_int) -> Status {
        let handle = self.used();
        unsafe {
            ccadical_set_terminate(handle, (&raw const deadline).cast(), Some(has_passed));
            let code = run(handle);
            ccadical_set_terminate(handle, std::ptr::null(), None);
            Status::of(code)
        }
    }

    fn status(&self) -> Status {
        Status::of(unsafe { ccadical_status(self.handle) })
    }

    /// The solution, by variable.
    pub fn values(&self) -> Vec<bool> {
        assert!(self.status() == Status::Satisfiable, "there is no solution");
        let value = |variable| variable > 0 && unsafe { ccadical_val(self.handle, variable) } > 0;
        (0..=unsafe { ccadical_vars(self.handle) }).map(value).collect()
    }
}

impl Drop for Cadical {
    fn drop(&mut self) {
        unsafe { ccadical_release(self.handle) }
        if let Some((stream, _)) = self.trace {
            // SAFETY: the solver, its only other user, is gone.
            unsafe { libc::fclose(stream) };
        }
    }
}
