// Turns what the core says of a setup into the words of the page's controls.

/** @type {[RegExp, string][]} In order. */
const REWORDINGS = [
  [/^cannot set \S+: /, ""],
  [/^\S.*?: (\S+) of (its setup|actor `.*?`): /, "$1: "],
  [/^the (setup|tree|prop|flag): (actors\[\d+\]\.)?/, ""],
  [/invalid (?:type|value): (?:\w+ )*?(["`].*?["`]|null), expected f\d+/, "$1 is no number"],
  [
    /invalid (?:type|value): (?:\w+ )*?(["`].*?["`]|null), expected [ui](?:\d+|size)/,
    "$1 is no whole number from 0",
  ],
  [/Set placement\.x_m/, "Change X in the Setup tab"],
  [/with take\.duration_s/, "with Length in the Tree tab"],
  [/Give it with --against/, "Choose that under Output… first"],
  [
    /give its roles in the setup, or open it alone in the page and edit them/,
    "open it alone, and give its roles in the Setup tab",
  ],
];

/** A path into a setup, but not the name of a file such as `playback.bvh`. */
const PATH =
  /\b(?:(?:take\.(?:tree|space|curves|duration_s)|(?:playback|contacts|placement)\.(?!\w+:\d|(?:bvh|fbx|glb|gltf|np[yz]|pkl|pt|vrma?)\b))[\w.[\]]*|(?:props|states|transitions|parameters)\[\d+\][\w.[\]]*)/gi;

/** @type {Record<string, string>} */
const NAMES = {
  take: "",
  tree: "",
  space: "",
  playback: "",
  contacts: "",
  overrides: "contact edits",
  duration: "length",
  time: "start",
  curves: "curve edits",
};

/** @param {string} path Such as `take.tree.states[1].name`, which is `state 2 name`. */
function wordsFor(path) {
  const parts = path
    .split(".")
    .filter(Boolean)
    .map((part) => {
      const [, key, index] = part.match(/^(\w*?)(?:_(?:m|s|deg))?(?:\[(\d+)\].*)?$/) ?? [
        part,
        part,
      ];
      const name = NAMES[key] ?? key.replaceAll("_", " ");
      return index ? `${name.replace(/s$/, "")} ${Number(index) + 1}` : name;
    });
  return parts.filter(Boolean).join(" ") + (path.endsWith(".") ? "." : "");
}

/** @param {string} text */
export const inScreenWords = (text) =>
  REWORDINGS.reduce((words, [from, to]) => words.replace(from, to), text).replace(PATH, wordsFor);
