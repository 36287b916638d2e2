import{d as n,h as o}from"./chunk-RUOWXIAO.js";function d({text:t}){return o(n,{children:t.split(/`([^`]+)`/).map((e,c)=>c%2===1?o("code",{children:e},e):e)})}export{d as a};
