//! Keeps the code to the layers in docs/architecture.md, and free of circles of imports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};

/// Each module may use those before it, but no path that begins with one listed beside it.
const LAYERS: [(&str, &[&str]); 38] = [
    ("error", HEADLESS_AND_NO_GPU),
    ("warning", HEADLESS_AND_NO_GPU),
    ("text", HEADLESS_AND_NO_GPU),
    ("clock", HEADLESS_AND_NO_GPU),
    ("panics", HEADLESS_AND_NO_GPU),
    ("names", HEADLESS_AND_NO_GPU),
    ("numbers", HEADLESS_AND_NO_GPU),
    ("sorting", HEADLESS_AND_NO_GPU),
    ("palette", HEADLESS_AND_NO_GPU),
    ("destination", HEADLESS_AND_NO_GPU),
    ("platform", HEADLESS_AND_NO_GPU),
    ("signals", HEADLESS_AND_NO_GPU),
    ("memory", HEADLESS_AND_NO_GPU),
    ("threads", HEADLESS_AND_NO_GPU),
    ("atomic_file", HEADLESS_AND_NO_GPU),
    ("grid", &["wgpu", "egui", "winit", FILES]),
    ("rule", &["wgpu", "egui", "winit", FILES, "crate::grid"]),
    ("census", &["wgpu", "egui", "winit", FILES]),
    ("tron", &["wgpu", "egui", "winit", FILES, "std::time", "web_time"]),
    ("sound", &["wgpu", "egui", "winit", "crate"]),
    ("pattern", HEADLESS_AND_NO_GPU),
    ("gpu", &["egui", "winit", "crate::grid", "crate::pattern"]),
    ("render", &["egui", "winit", "crate::pattern"]),
    ("engine", &["egui", "winit", "crate::pattern", "crate::palette", "crate::render"]),
    ("source", HEADLESS_AND_NO_GPU),
    ("link", &["wgpu", "egui", "winit", FILES]),
    ("measure", &["wgpu", "egui", "winit", FILES]),
    ("search", &["wgpu", "egui", "winit", FILES]),
    ("export", HEADLESS_AND_NO_GPU),
    ("simulator", HEADLESS_AND_NO_GPU),
    ("home", HEADLESS_AND_NO_GPU),
    ("bench", &["egui", "winit"]),
    ("selftest", &["egui", "winit"]),
    ("simulation", HEADLESS_AND_NO_GPU),
    ("state", &["wgpu", "egui", "winit", FILES, "web_time", "crate::engine::Universe"]),
    ("ui", &["winit", FILES, "crate::engine::Universe", "crate::simulation::Simulation"]),
    ("app", &[]),
    ("cli", &[]),
];
const HEADLESS_AND_NO_GPU: &[&str] = &["wgpu", "egui", "winit"];
const FILES: &str = "crate::platform::files";

/// These compile for a browser, and then panic or fail there.
const NOT_IN_A_BROWSER: [&str; 5] =
    ["std::fs", "std::thread::spawn", "std::thread::sleep", "std::time::Instant", "std::time::SystemTime"];
/// A web page never runs these modules, or finds nothing in them that leads to a file.
const ONLY_ON_A_DESKTOP: [&str; 11] = [
    "app::desktop",
    "bench::history",
    "cli",
    "destination",
    "engine::gpu::tuning",
    "export::ffmpeg",
    "home::browsing",
    "platform::native",
    "signals",
    "simulator",
    "sound::piped",
];

type Segments = Vec<String>;
/// The source of each module, by its path from `crate`.
type Modules = BTreeMap<Segments, Module>;

#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// What each name that it imports stands for.
    imports: BTreeMap<String, Segments>,
    /// Every path in its imports and its code.
    paths: Vec<Segments>,
}

impl Module {
    /// Replaces a path's first segment with what it was imported as.
    fn spelt_out(&self, path: &[String]) -> Segments {
        self.imports.get(&path[0]).map_or(path.to_vec(), |origin| [origin, &path[1..]].concat())
    }

    fn add_imports(&mut self, tree: &syn::UseTree, prefix: &[String]) {
        let extended = |name: &syn::Ident| {
            if name == "self" && !prefix.is_empty() { prefix.to_vec() } else { [prefix, &[name.to_string()]].concat() }
        };
        let (name, path) = match tree {
            syn::UseTree::Path(path) => return self.add_imports(&path.tree, &extended(&path.ident)),
            syn::UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_imports(tree, prefix)),
            syn::UseTree::Glob(_) => return self.paths.push(prefix.to_vec()),
            syn::UseTree::Name(name) => (extended(&name.ident).pop().unwrap(), extended(&name.ident)),
            syn::UseTree::Rename(rename) => (rename.rename.to_string(), extended(&rename.ident)),
        };
        self.paths.push(path.clone());
        self.imports.insert(name, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let is_for_tests = |attribute: &syn::Attribute| {
            attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
        };
        if !item.attrs.iter().any(is_for_tests) {
            let mut files = Vec::from_iter(item.attrs.iter().filter_map(file_named_by));
            if files.is_empty() && item.content.is_none() {
                files.push(item.ident.to_string());
            }
            self.children.extend(files);
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_imports(&item.tree, &[]);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// The arguments of most macros are expressions.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments =
            call.parse_body_with(syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}

/// The stem of the file in an attribute such as `#[cfg_attr(unix, path = "piped.rs")]`.
fn file_named_by(attribute: &syn::Attribute) -> Option<String> {
    let tokens = attribute.meta.require_list().ok()?.tokens.to_string();
    Some(tokens.strip_suffix(".rs\"")?.rsplit_once('"')?.1.to_owned())
}

/// `source_of` gives the text of the module at a path.
fn parse_modules(source_of: &dyn Fn(&[String]) -> String) -> Modules {
    let (mut modules, mut waiting) = (Modules::new(), vec![vec!["crate".to_owned()]]);
    while let Some(name) = waiting.pop() {
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(&source_of(&name[1..])).unwrap());
        waiting.extend(module.children.iter().map(|child| [&name[..], std::slice::from_ref(child)].concat()));
        modules.insert(name, module);
    }
    modules
}

fn our_modules() -> Modules {
    parse_modules(&|name| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(if name.is_empty() {
            "lib".into()
        } else {
            name.join("/")
        });
        std::fs::read_to_string(if path.is_dir() { path.join("mod.rs") } else { path.with_extension("rs") }).unwrap()
    })
}

/// Spells a path that is written in `module` from `crate` on, unless it leads to another crate.
fn absolute(modules: &Modules, module: &[String], path: &[String]) -> Segments {
    let supers = path.iter().take_while(|segment| *segment == "super").count();
    match path[0].as_str() {
        "self" => [module, &path[1..]].concat(),
        _ if supers > 0 || modules[module].children.contains(&path[0]) => {
            [&module[..module.len() - supers], &path[supers..]].concat()
        }
        _ => path.to_vec(),
    }
}

/// The module that defines what an absolute path names, through any re-exports.
fn home_of(modules: &Modules, path: &[String]) -> Option<Segments> {
    let length = (1..=path.len()).rfind(|&length| modules.contains_key(&path[..length]))?;
    let module = &path[..length];
    let re_export = path.get(length).and_then(|name| modules[module].imports.get(name));
    let origin =
        re_export.map(|origin| absolute(modules, module, origin)).filter(|origin| origin[..] != path[..=length]);
    origin.and_then(|origin| home_of(modules, &origin)).or(Some(module.to_vec()))
}

/// Sibling modules that import from each other, directly or by way of others. What lies within a module counts as its own.
fn modules_on_circles(modules: &Modules) -> BTreeSet<String> {
    let mut edges = BTreeSet::new();
    for (name, module) in modules {
        for target in module.paths.iter().filter_map(|path| home_of(modules, &absolute(modules, name, path))) {
            if let Some(fork) = name.iter().zip(&target).position(|(ours, theirs)| ours != theirs) {
                edges.insert((name[..=fork].join("::"), target[..=fork].join("::")));
            }
        }
    }
    // An import that nothing leads to, or that leads nowhere, is on no circle.
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|(_, end)| end == from) && before.iter().any(|(start, _)| start == to)
        });
        if edges.len() == before.len() {
            return edges.into_iter().map(|(from, to)| format!("{from} -> {to}")).collect();
        }
    }
}

#[test]
fn modules_import_only_downward() {
    let modules = our_modules();
    for (name, module) in modules.iter().filter(|(name, _)| name.len() > 1) {
        let layer =
            LAYERS.iter().position(|(known, _)| *known == name[1]).unwrap_or_else(|| panic!("{name:?} has no layer"));
        let above = LAYERS[layer + 1..].iter().map(|(name, _)| format!("crate::{name}"));
        let forbidden = Vec::from_iter(above.chain(LAYERS[layer].1.iter().map(|path| path.to_string())));
        for path in
            module.paths.iter().map(|path| absolute(&modules, name, path)).filter(|path| !path.starts_with(&name[..2]))
        {
            let path = path.join("::") + "::";
            let breaks =
                |start: &&String| path.starts_with(&format!("{start}::")) || path.starts_with(&format!("{start}_"));
            assert_eq!(forbidden.iter().find(breaks), None, "{} uses {path}", name.join("::"));
        }
    }
}

#[test]
fn what_runs_in_a_browser_leaves_files_threads_and_time_to_the_platform() {
    for (name, module) in our_modules() {
        let name = name[1..].join("::");
        if !ONLY_ON_A_DESKTOP.iter().any(|start| name.starts_with(start)) {
            for path in module.paths.iter().map(|path| module.spelt_out(path).join("::")) {
                assert!(!NOT_IN_A_BROWSER.iter().any(|start| path.starts_with(start)), "{name} uses {path}");
            }
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_eq!(modules_on_circles(&our_modules()), BTreeSet::new());
}

#[test]
fn a_circle_is_caught_through_groups_re_exports_macros_and_nested_modules() {
    let with_last = |last: &'static str| {
        modules_on_circles(&parse_modules(&|name| {
            let source = match name.join("::").as_str() {
                "" => "mod a; mod b; mod c; pub use b::B; struct Shared;",
                "a" => "use super::{B, Shared}; pub fn f() {}",
                "b" => "mod inner; pub struct B;",
                "b::inner" => "fn g() { println!(\"{}\", crate::c::h()); }",
                _ => last,
            };
            source.into()
        }))
    };
    assert_eq!(with_last("pub fn h() { super::a::f() }").len(), 3);
    assert_eq!(with_last("// super::a::f()\n#[cfg(test)] mod tests { use crate::a::f; }").len(), 0);
}
