; The struct in the attribute is no part of the function's type.
define i32 @f(i8 %before, ptr byval({ i32, i8 }) %p) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}
