export { recordedOrigin } from './origin.ts';
