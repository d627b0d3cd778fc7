(function_definition name: (word) @name) @function

(command_name (word) @call)
(command name: (_) @_command . (_) @import (#any-of? @_command "source" "."))
(comment) @leading
