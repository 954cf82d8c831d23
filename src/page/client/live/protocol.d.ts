// What the program sends, as web/protocol.cpp writes it.
import { View } from "../common/view.js";

export interface Box {
  center: number[];
  size: number[];
  axes: number[][];
}

export interface PhotoCamera {
  position: number[];
  axes: number[][];
  /** Half of the photo's width and height, one unit ahead. */
  slopes: number[];
  trains: boolean;
}

export interface Model {
  name: string;
  device: string;
  home: View;
  middle: number[];
  size: number;
  modes: string[];
  cameras: PhotoCamera[];
  canTrain: boolean;
  hasField: boolean;
  hasSplats: boolean;
  showsSplats: boolean;
}

export interface Work {
  training: boolean;
  step: number;
  seconds: number;
  progress: number;
  stepsPerSecond: number;
  /** Pairs of a step and a value. */
  loss: number[][];
  psnr: number[][];
  splats: number;
  unsaved: boolean;
  crop: Box | null;
}

export interface State {
  /** Changes with the model. */
  revision: number;
  task: { name: string; stage: string; share: number } | null;
  /** Null while the run takes no commands. */
  work: Work | null;
  canFinish: boolean;
  notices: { number: number; text: string; isError: boolean }[];
  download: { number: number; isPending: boolean; isReady: boolean };
}
