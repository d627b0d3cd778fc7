(function_definition declarator: (_) @signature) @function
(type_definition declarator: (type_identifier) @name) @type
(struct_specifier name: (_) @signature body: (_)) @struct
(union_specifier name: (_) @signature body: (_)) @struct
(enum_specifier name: (_) @signature body: (_)) @enum
(preproc_function_def name: (_) @name) @macro

(call_expression function: [(identifier) @call (field_expression field: (field_identifier) @call)])
(preproc_include path: (_) @import)
(comment) @leading
