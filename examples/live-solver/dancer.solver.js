// All that Stillpoint needs. The app in src/ knows nothing of it.
import { Dancer } from "./src/dancer.js";

export const params = {
  release_s: { value: 0.02, min: 0, max: 2, description: "How long the head takes to look away" },
};

/** @param {{params: {release_s: number}}} given */
export default function create({ params }) {
  const dancer = new Dancer({ releaseSeconds: params.release_s });
  return {
    root: dancer.root,
    duration: 8,
    stages: [
      { name: "clip", base: true, step: (dt) => dancer.clip.update(dt) },
      { name: "feet", step: () => dancer.feet.update() },
      { name: "look", step: (dt) => dancer.look.update(dt) },
      { name: "ponytail", step: () => dancer.ponytail.update() },
    ],
    channels: () => ({ weight: dancer.look.weight, phase: dancer.look.phase }),
  };
}
