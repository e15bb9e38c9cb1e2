---@meta gui
-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.

--- Immediate-mode widgets: describe the panels in every frame, and keep the values yourself. A widget returns its value as the user has left it, and whether that changed. Lengths grow with the display's density. Panels show over all else in their view.
---@class gui
local gui = {}

--- Begins a panel, which takes the widgets up to the next. It is at 8, 8 and 260 wide by default; a negative x or y counts from the far edge. Without a height it fits its widgets, as far as the view allows. What does not fit scrolls.
---@param view integer
---@param title? string
---@param options? { x?: number|"center", y?: number|"center", width?: number, height?: number }
function gui.panel(view, title, options) end

--- Tells whether the mouse is over a panel or drags from one, so that the scene should ignore it.
---@return boolean
function gui.wants_mouse() end

--- Tells whether a widget takes the keys, so that the scene should ignore them.
---@return boolean
function gui.wants_keyboard() end

--- Returns the pixel at the centre of the widget, item or title that showed with a label in the last frame, for test.send.
---@param label string
---@return number? x
---@return number? y
function gui.find(label) end

--- Sets the font, its size and the colours of the panels begun from now on. What is left out returns to its default.
---@param options? { font?: Font, size?: number, text?: integer, panel?: integer, control?: integer, accent?: integer }
function gui.style(options) end

--- Shows text, wrapped to the panel.
---@param text string|number
---@param align? "left"|"center"|"right"
function gui.label(text, align) end

--- Shows a button.
---@param label string
---@return boolean pressed
function gui.button(label) end

--- Shows a checkbox.
---@param label string
---@param checked? boolean
---@return boolean checked
---@return boolean changed
function gui.checkbox(label, checked) end

--- Picks a number. With a step it is a whole number of steps from min, and an integer if both of those are.
---@param label string
---@param value number
---@param min number
---@param max number
---@param step? number
---@return number value
---@return boolean changed
function gui.slider(label, value, min, max, step) end

--- Picks one of the items, counted from 1, from a list that opens below it.
---@param label string
---@param index integer
---@param items string[]
---@return integer index
---@return boolean changed
function gui.choice(label, index, items) end

--- Shows a colour 0xRRGGBBAA, and opens to a slider for each channel.
---@param label string
---@param color integer
---@return integer color
---@return boolean changed
function gui.color(label, color) end

--- Edits a line of text, with a selection and the clipboard. Entered tells that Enter was pressed in it.
---@param label string
---@param text string
---@return string text
---@return boolean changed
---@return boolean entered
function gui.text_field(label, text) end

--- Draws values from left to right, and writes the last. Without a max it spans their own range.
---@param label string
---@param values number[]
---@param min? number
---@param max? number
function gui.plot(label, values, min, max) end

--- Puts the next widgets side by side, in equal widths.
---@param count integer
function gui.row(count) end

--- Gives the keyboard to the next widget, unless one has it. A menu calls this in every frame.
function gui.focus() end

return gui
