// Lists all that callers of a crate can rely on, a line for each thing, from rustdoc's JSON.
// Adding to a crate in a way that breaks nobody only adds lines.
import { Printer, variantOf } from "./types.js";

/** The automatic traits that stable Rust can ask for. */
const AUTOMATIC = ["Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe"];

/**
 * Each exported item, with the path that it is exported under.
 * @param {any} crate
 * @param {any} module
 * @param {string} prefix
 * @returns {{path: string, id: number}[]}
 */
function exportsOf(crate, module, prefix) {
  return module.inner.module.items.flatMap((/** @type {number} */ own) => {
    const { name, id } = crate.index[own].inner.use ?? crate.index[own];
    const [path, item] = [`${prefix}::${name}`, crate.index[id]];
    return item?.inner.module ? exportsOf(crate, item, path) : [{ path, id }];
  });
}

/**
 * @param {any} crate rustdoc's JSON.
 * @param {Set<string>} released The paths that a type with several names is listed under.
 * @returns {string[]}
 */
export function listingOf(crate, released) {
  const { index, paths, root } = crate;
  const exported = exportsOf(crate, index[root], index[root].name);
  /** Private modules are no part of a name, so that an item can move among them. */
  const nameOf = (/** @type {number} */ id) => {
    const names = exported.filter((item) => item.id === id && id in index).map(({ path }) => path);
    const own = names.find((path) => released.has(path)) ?? names[0];
    if (own) return own.slice(index[root].name.length + 2);
    const { path } = paths[id];
    return ["std", "core", "alloc"].includes(path[0]) ? path.at(-1) : `${path[0]}::${path.at(-1)}`;
  };
  const print = new Printer(nameOf);

  // A type that is only handed out has no name to import, but its fields and methods are used all the same.
  const named = new Set(exported.map(({ id }) => id));
  const nameless = [];
  print.nameOf = (id) => {
    if (id in index && !named.has(id)) {
      named.add(id);
      nameless.push({ path: `${index[root].name}::_::${index[id].name}`, id });
    }
    return nameOf(id);
  };

  const fieldsOf = (/** @type {any} */ kind) => {
    const [shape, it] = variantOf(kind);
    const ids = shape === "tuple" ? it : (it?.fields ?? []);
    const fields = ids.filter((id) => id !== null).map((id) => index[id]);
    return { fields, isWhole: !it?.has_stripped_fields && fields.length === ids.length };
  };
  const field = (/** @type {any} */ { name, inner }) =>
    `${name}: ${print.type(inner.struct_field)}`;
  /** A caller can spell out every part of a type that is closed, so none can be added. */
  const closed = (/** @type {any} */ item, /** @type {any[]} */ parts) =>
    item.attrs.includes("non_exhaustive")
      ? []
      : [`has only ${parts.map(({ name }) => name).join(", ")}`.trim()];

  /** @returns {string[]} */
  function members(/** @type {any} */ item) {
    const [kind, it] = variantOf(item.inner);
    if (kind === "function") {
      const constant = it.header.is_const ? "const " : "";
      const given = it.has_body ? "" : ";";
      return [
        `${constant}fn ${item.name}${print.generics(it.generics)}${print.signature(it.sig)}${given}`,
      ];
    }
    if (kind === "assoc_const" || kind === "constant")
      return [`const ${item.name}: ${print.type(it.type)}`];
    if (kind === "assoc_type" || kind === "type_alias") {
      const rest = it.type ? `= ${print.type(it.type)}` : `: ${print.bounds(it.bounds)}`;
      return [`type ${item.name}${print.generics(it.generics)} ${rest}`];
    }
    if (kind === "impl") {
      if (it.blanket_impl || it.is_negative) return [];
      const own = it.items.map((id) => index[id]);
      if (!it.trait) return own.flatMap(members);
      const trait = print.path(it.trait);
      if (it.is_synthetic) return AUTOMATIC.includes(trait) ? [`is ${trait}`] : [];
      const types = own.filter(({ inner }) => inner.assoc_type).flatMap(members);
      const head = `impl${print.generics(it.generics)} ${trait} for ${print.type(it.for)}`;
      return [[head, ...types].join(", ")];
    }
    const head = `${kind}${print.generics(it.generics)}`;
    const impls = (it.impls ?? it.implementations).flatMap((id) => members(index[id]));
    if (kind === "struct") {
      const { fields, isWhole } = fieldsOf(it.kind);
      return [head, ...(isWhole ? closed(item, fields) : []), ...fields.map(field), ...impls];
    }
    if (kind === "enum") {
      const variants = it.variants.map((id) => index[id]);
      const variant = ({ name, inner }) =>
        `variant ${name} ${fieldsOf(inner.variant.kind).fields.map(field).join(", ")}`.trim();
      return [head, ...closed(item, variants), ...variants.map(variant), ...impls];
    }
    const items = it.items.map((id) => index[id]);
    const required = items.filter(({ inner }) => !inner.function?.has_body).map(({ name }) => name);
    const usable = it.is_dyn_compatible ? ["can be dyn"] : [];
    return [
      `${head} ${print.bounds(it.bounds)}`.trim(),
      `requires only ${required.join(", ")}`,
      ...usable,
      ...items.flatMap(members),
      ...impls,
    ];
  }

  const lines = [];
  const list = (/** @type {{path: string, id: number}} */ { path, id }) => {
    const own = id in index ? members(index[id]) : [`is ${nameOf(id)}`];
    lines.push(...own.map((line) => `${path}  ${line}`));
  };
  exported.forEach(list);
  while (nameless.length > 0) list(nameless.pop());
  return [...new Set(lines)].sort();
}
