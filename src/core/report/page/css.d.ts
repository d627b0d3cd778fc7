/** The build bundles a style records as its text. */
declare module '*.css' {
  const source: string;
  export default source;
}
