// The app by itself: `npm install`, then `npm start`.
import {
  Color,
  GridHelper,
  HemisphereLight,
  PerspectiveCamera,
  Scene,
  Timer,
  WebGLRenderer,
} from "three";
import { Dancer } from "./dancer.js";

const dancer = new Dancer();
const scene = Object.assign(new Scene(), { background: new Color(0x20242c) });
scene.add(dancer.root, new GridHelper(4, 8), new HemisphereLight(0xffffff, 0x404050, 3));
const camera = new PerspectiveCamera(40, innerWidth / innerHeight);
camera.position.set(-2.4, 1.5, 2.6);
camera.lookAt(0, 0.9, 0);
const renderer = new WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

const timer = new Timer();
addEventListener("keydown", ({ code }) => {
  if (code === "Space") timer.setTimescale(1 - timer.getTimescale());
});
renderer.setAnimationLoop(() => {
  dancer.update(timer.update().getDelta());
  renderer.render(scene, camera);
});
