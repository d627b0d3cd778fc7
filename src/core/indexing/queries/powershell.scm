(function_statement (function_name) @name) @function
(class_statement . (simple_name) @name) @class
(class_method_definition (simple_name) @name) @method
(enum_statement (simple_name) @name) @enum

(command command_name: (command_name) @call)
(invokation_expression (member_name) @call)
(command (command_invokation_operator) command_name: (_) @import)
(comment) @leading
