; A block is named by its last label, or by its type if it has none.
(config_file (body (block [(identifier) (string_lit)] @name . (block_start)) @resource))

(function_call (identifier) @call)
(attribute (identifier) @_key (expression) @import (#eq? @_key "source"))
(comment) @leading
