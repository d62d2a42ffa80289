"""Turns rustdoc's JSON into a Rust file that compiles only while each public name keeps its type."""

from collections.abc import Iterator
from typing import Any

# These come from the compiler, and stable Rust cannot name them.
UNNAMED_TRAITS = {"Freeze", "UnsafeUnpin", "StructuralPartialEq"}
# Nearly every type has these by chance, and no caller of ours leans on them.
UNPROMISED_TRAITS = {"Unpin", "UnwindSafe", "RefUnwindSafe"}
PRELUDE = set(
    "AsRef Box Clone Copy Default Eq Fn FnMut FnOnce From Into IntoIterator Iterator ExactSizeIterator "
    "Option Ord PartialEq PartialOrd Send Sized String Sync ToString Vec".split()
)


def tagged(value: Any) -> tuple[str, Any]:
    """The variant and the content of an enum, as serde writes it."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def angled(parts: list[str]) -> str:
    return f"<{', '.join(parts)}>" if parts else ""


class Crate:
    def __init__(self, document: Any) -> None:
        self.items, self.paths = document["index"], document["paths"]
        self.root = self.item(document["root"])
        self.name = self.root["name"]
        self.own_type = ""

    def item(self, number: int) -> Any:
        return self.items[str(number)]

    def exports(self, module: Any, prefix: str) -> Iterator[tuple[str, Any]]:
        """Each public path with its item, which is None if another crate defines it."""
        for item in map(self.item, module["inner"]["module"]["items"]):
            name = item["name"]
            if use := item["inner"].get("use"):
                assert not use["is_glob"], f"a glob in {prefix} hides its names"
                name, item = use["name"], self.items.get(str(use["id"]))
            yield f"{prefix}::{name}", item
            if item and "module" in item["inner"]:
                yield from self.exports(item, f"{prefix}::{name}")

    def checks(self) -> Iterator[str]:
        for path, item in self.exports(self.root, self.name):
            kind, content = tagged(item["inner"]) if item else ("", None)
            if kind == "function":
                yield self.call(path, content)
            elif kind == "constant":
                yield f"const _: {self.type(content['type'])} = {path};"
            elif kind in ["struct", "enum"]:
                yield from self.type_checks(path, kind, content)
            elif kind == "trait":
                yield from self.trait_checks(path, content)
            else:
                yield f"use {path};"

    def type_checks(self, path: str, kind: str, content: Any) -> Iterator[str]:
        generics = self.generics(content["generics"])
        whole = path + angled([parameter["name"] for parameter in content["generics"]["params"]])
        head = f"fn f{angled(generics)}(it: {whole})"
        if kind == "struct":
            yield f"{head} {{ {self.fields_check(path, content['kind'])} }}"
        for variant in map(self.item, content.get("variants", [])):
            shape = variant["inner"]["variant"]["kind"]
            yield f"{head} {{ {self.fields_check(f'{path}::' + variant['name'], shape)} }}"

        traits = []
        for block in (self.item(number)["inner"]["impl"] for number in content["impls"]):
            self.own_type = self.type(block["for"]) if block["blanket_impl"] is None else ""
            if block["trait"] is None:
                yield from self.member_checks(
                    f"<{self.own_type}>", block["items"], self.generics(block["generics"])
                )
            elif self.own_type.startswith(path) and not block["is_negative"]:
                name = self.paths[str(block["trait"]["id"])]["path"][-1]
                # What a generic type implements depends on its parameters.
                is_plain = all(parameter.startswith("'") for parameter in generics)
                if is_plain and name not in UNNAMED_TRAITS | UNPROMISED_TRAITS:
                    is_reader = name == "Deserialize"
                    traits.append("serde::de::DeserializeOwned" if is_reader else self.path(block["trait"]))
        if traits:
            yield f"{head} -> impl {' + '.join(sorted(traits))} {{ it }}"

    def fields_check(self, path: str, shape: Any) -> str:
        kind, content = tagged(shape)
        numbers = [] if content is None else content if kind == "tuple" else content["fields"]
        fields = [self.item(number) for number in numbers if number is not None]
        pattern = "".join(f"{field['name']}: _{field['name']}, " for field in fields)
        types = "".join(f"let _: {self.type(f['inner']['struct_field'])} = _{f['name']}; " for f in fields)
        return f"if let {path} {{ {pattern}.. }} = it {{ {types}}}"

    def trait_checks(self, path: str, content: Any) -> Iterator[str]:
        self.own_type = "It"
        yield f"use {path};"
        yield from self.member_checks(f"<It as {path}>", content["items"], [f"It: {path}"])
        required = []
        for member in map(self.item, content["items"]):
            kind, inner = tagged(member["inner"])
            if kind == "assoc_type":
                required.append(f"type {member['name']} = std::fmt::Error;")
            elif not inner["has_body"]:
                required.append(f"{self.signature(member['name'], inner, [], 'self')} {{ todo!() }}")
        # A trait that asks for more than this of its types is sealed.
        if {self.bound(bound) for bound in content["bounds"]} <= {"Send", "Sync"}:
            own = " ".join(required).replace("It::", "Self::")
            yield f"struct It; impl {path} for It {{ {own} }}"

    def member_checks(self, owner: str, members: list[int], generics: list[str]) -> Iterator[str]:
        for member in map(self.item, members):
            kind, content = tagged(member["inner"])
            if kind == "function":
                yield self.call(f"{owner}::{member['name']}", content, generics)
            elif kind == "assoc_const":
                yield f"const _: {self.type(content['type'])} = {owner}::{member['name']};"

    def call(self, path: str, function: Any, outer: list[str] | None = None) -> str:
        """A function with the released signature, which hands its arguments to today's."""
        arguments = ", ".join(f"x{position}" for position in range(len(function["sig"]["inputs"])))
        return f"{self.signature('f', function, outer or [], 'x0')} {{ {path}({arguments}) }}"

    def signature(self, name: str, function: Any, outer: list[str], receiver: str) -> str:
        generics, inputs = outer + self.generics(function["generics"]), []
        output = self.type(function["sig"]["output"]) if function["sig"]["output"] else "()"
        for position, (parameter, kind) in enumerate(function["sig"]["inputs"]):
            text = self.type(kind)
            if parameter == "self" and text.startswith("&") and text[1] != "'" and receiver != "self":
                # Only in a method does a result borrow from the receiver without saying so.
                generics, text = ["'it", *generics], "&'it " + text[1:]
                output = output.replace("'_", "'it").replace("&", "&'it ").replace("&'it '", "&'")
            inputs.append(f"{receiver if parameter == 'self' else f'x{position}'}: {text}")
        generics.sort(key=lambda parameter: not parameter.startswith("'"))
        limits = [tagged(limit)[1] for limit in function["generics"]["where_predicates"]]
        clauses = ", ".join(f"{self.type(limit['type'])}: {self.bounds(limit['bounds'])}" for limit in limits)
        return f"fn {name}{angled(generics)}({', '.join(inputs)}) -> {output}" + (
            clauses and f" where {clauses}"
        )

    def generics(self, generics: Any) -> list[str]:
        found = []
        for parameter in generics["params"]:
            kind, content = tagged(parameter["kind"])
            if kind == "lifetime":
                found.append(parameter["name"])
            elif not content["is_synthetic"]:
                found.append(f"{parameter['name']}: {self.bounds(content['bounds'])}")
        return found

    def bounds(self, bounds: list[Any]) -> str:
        return " + ".join(self.bound(bound) for bound in bounds if "use" not in bound)

    def bound(self, bound: Any) -> str:
        kind, content = tagged(bound)
        return (
            content
            if kind == "outlives"
            else "?" * (content["modifier"] == "maybe") + self.path(content["trait"])
        )

    def path(self, path: Any) -> str:
        """rustdoc gives the module that defines a name, which is often private. This guesses a public one."""
        crate, *modules, name = self.paths[str(path["id"])]["path"]
        if crate not in ["core", "alloc", "std"]:
            text = f"{crate.replace('serde_core', 'serde')}::{name}"
        elif name in PRELUDE or modules == ["result"]:
            text = name
        else:
            text = f"std::{'::'.join(modules if 'atomic' in modules else modules[:1])}::{name}"
        match tagged(path["args"] or "none"):
            case "angle_bracketed", {"args": arguments, "constraints": constraints}:
                parts = [
                    content if kind == "lifetime" else self.type(content)
                    for kind, content in map(tagged, arguments)
                ]
                parts += [
                    f"{it['name']} = {self.type(it['binding']['equality']['type'])}" for it in constraints
                ]
                return text + angled(parts)
            case "parenthesized", {"inputs": inputs, "output": output}:
                return f"{text}({', '.join(map(self.type, inputs))})" + (
                    f" -> {self.type(output)}" if output else ""
                )
        return text

    def type(self, kind: Any) -> str:
        match tagged(kind):
            case "generic", "Self":
                return self.own_type
            case "generic" | "primitive", name:
                return name
            case "resolved_path", path:
                return self.path(path)
            case "borrowed_ref", {"lifetime": lifetime, "is_mutable": is_mutable, "type": inner}:
                text = self.type(inner)
                text = f"({text})" if " + " in text else text
                return "&" + (f"{lifetime} " if lifetime else "") + "mut " * is_mutable + text
            case "slice", inner:
                return f"[{self.type(inner)}]"
            case "array", {"type": inner, "len": length}:
                return f"[{self.type(inner)}; {length}]"
            case "tuple", parts:
                return f"({', '.join(map(self.type, parts))})"
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "dyn_trait", {"traits": traits}:
                return "dyn " + " + ".join(self.path(it["trait"]) for it in traits)
            case "qualified_path", {"self_type": owner, "name": name}:
                return f"{self.type(owner)}::{name}"
        raise NotImplementedError(kind)


def program(documents: list[Any]) -> str:
    crates = {crate.name: crate for crate in map(Crate, documents)}
    lines = []
    for crate in crates.values():
        lines += crate.checks()
        # A crate that is re-exported whole offers each of its names under a second path.
        for item in map(crate.item, crate.root["inner"]["module"]["items"]):
            if (use := item["inner"].get("use")) and (other := crates.get(use["source"].lstrip(":"))):
                lines += (
                    f"use {path};" for path, _ in other.exports(other.root, f"{crate.name}::{use['name']}")
                )
    head = "// Written by `cargo xtask promises record`.\n#![allow(warnings)]\n"
    return head + "".join(f"const _: () = {{ {line} }};\n" for line in lines)
