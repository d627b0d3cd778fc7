(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(source_file (const_declaration (const_spec . name: (identifier) @name) @variable))
(source_file (var_declaration (var_spec . name: (identifier) @name) @variable))

(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
(import_spec path: (_) @import)
(comment) @leading
