// Writes the types, bounds and signatures of rustdoc's JSON much as Rust does.

/**
 * rustdoc writes an enum as a bare word, or as an object of one key.
 * @param {any} value
 * @returns {[string, any]}
 */
export const variantOf = (value) =>
  typeof value === "string" ? [value, null] : Object.entries(value)[0];

/**
 * @param {string} open
 * @param {string[]} parts
 * @param {string} close
 */
const enclosed = (open, parts, close) => (parts.length > 0 ? open + parts.join(", ") + close : "");

export class Printer {
  /** @param {(id: number) => string} nameOf Gives the name that callers know an item by. */
  constructor(nameOf) {
    this.nameOf = nameOf;
  }

  /** @param {any[]} types */
  types = (types) => types.map((type) => this.type(type));

  /**
   * @param {any} type
   * @returns {string}
   */
  type(type) {
    const [kind, it] = variantOf(type);
    switch (kind) {
      case "primitive":
      case "generic":
        return it;
      case "resolved_path":
        return this.path(it);
      case "borrowed_ref":
        return `&${it.lifetime ? `${it.lifetime} ` : ""}${it.is_mutable ? "mut " : ""}${this.type(it.type)}`;
      case "tuple":
        return `(${this.types(it).join(", ")})`;
      case "slice":
        return `[${this.type(it)}]`;
      case "array":
        return `[${this.type(it.type)}; ${it.len}]`;
      case "impl_trait":
        return `impl ${this.bounds(it)}`;
      case "dyn_trait":
        return `dyn ${[...it.traits.map(({ trait }) => this.path(trait)), it.lifetime].filter(Boolean).join(" + ")}`;
      case "qualified_path":
        return `${this.type(it.self_type)}::${it.name}`;
      case "function_pointer":
        return `fn${this.signature(it.sig)}`;
      default:
        throw new Error(`A type of the kind ${kind} cannot be listed.`);
    }
  }

  /** @param {{id: number, args: any}} path */
  path({ id, args }) {
    const [kind, it] = variantOf(args ?? "none");
    if (kind === "none") return this.nameOf(id);
    if (kind === "parenthesized")
      return `${this.nameOf(id)}(${this.types(it.inputs).join(", ")})${this.#result(it.output)}`;
    const given = it.args.map(({ type, lifetime }) => lifetime ?? this.type(type));
    const bound = it.constraints.map(
      ({ name, binding }) => `${name} = ${this.type(binding.equality.type)}`,
    );
    return this.nameOf(id) + enclosed("<", [...given, ...bound], ">");
  }

  /** @param {any[]} bounds */
  bounds(bounds) {
    const bound = ({ trait_bound, outlives, use }) =>
      trait_bound
        ? (trait_bound.modifier === "maybe" ? "?" : "") + this.path(trait_bound.trait)
        : (outlives ?? `use<${use.map((captured) => variantOf(captured)[1]).join(", ")}>`);
    return bounds.map(bound).join(" + ");
  }

  /** @param {{params: any[], where_predicates: any[]}} generics */
  generics({ params, where_predicates }) {
    const declared = params
      .filter(({ kind }) => !kind.type?.is_synthetic)
      .map(({ name, kind }) =>
        kind.type?.bounds.length ? `${name}: ${this.bounds(kind.type.bounds)}` : name,
      );
    const demanded = where_predicates.map(
      ({ bound_predicate: { type, bounds } }) => `${this.type(type)}: ${this.bounds(bounds)}`,
    );
    return enclosed("<", [...declared, ...demanded], ">");
  }

  /**
   * Without the names of parameters, which no caller writes.
   * @param {{inputs: [string, any][], output: any}} signature
   */
  signature({ inputs, output }) {
    const input = ([name, type]) => (name === "self" ? "self: " : "") + this.type(type);
    return `(${inputs.map(input).join(", ")})${this.#result(output)}`;
  }

  /** @param {any} type */
  #result = (type) => (type ? ` -> ${this.type(type)}` : "");
}
