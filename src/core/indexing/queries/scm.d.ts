/** The build bundles a query as its text. */
declare module '*.scm' {
  const source: string;
  export default source;
}
